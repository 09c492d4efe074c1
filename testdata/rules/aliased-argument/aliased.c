#include "kernels.h"

static const char *const source = SOURCE(
    kernel void sharpen(read_only image2d_t in, write_only image2d_t out) {
        int2 at = (int2)(get_global_id(0), 0);
        write_imagef(out, at, 2 * read_imagef(in, at));
    }
    kernel void scale(global const float *restrict in, global float *__restrict out) {
        out[get_global_id(0)] = 2 * in[get_global_id(0)];
    });

void image_in_place(Gpu *gpu, cl_mem image)
{
    cl_program program = build(gpu, source, "");
    cl_kernel kernel = kernel_of(program, "sharpen");
    SET(kernel, 0, image);
    SET(kernel, 1, image); // warning: aliased-argument
    check(LAUNCH(gpu->queue, kernel));
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

void buffer_in_place(Gpu *gpu, cl_mem buffer)
{
    cl_program program = build(gpu, source, "");
    cl_kernel kernel = kernel_of(program, "scale");
    SET(kernel, 0, buffer);
    SET(kernel, 1, buffer); // warning: aliased-argument
    check(LAUNCH(gpu->queue, kernel));
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}
