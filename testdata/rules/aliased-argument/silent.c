#include "kernels.h"

static const char *const source = SOURCE(
    kernel void plain(global const float *in, global float *out) { out[get_global_id(0)] = in[get_global_id(0)]; }
    kernel void square(global const float *restrict a, global const float *restrict b, global float *restrict out) {
        out[get_global_id(0)] = a[get_global_id(0)] * b[get_global_id(0)];
    }
    kernel void parts(global const float *restrict in, global float *restrict out, int from, int to) {
        out[to + get_global_id(0)] = in[from + get_global_id(0)];
    }
    kernel void masked(read_only image2d_t mask, write_only image2d_t out, int has_mask) {
        int2 at = (int2)(get_global_id(0), 0);
        write_imagef(out, at, has_mask ? read_imagef(mask, at) : (float4)0);
    });

static void launch(Gpu *gpu, cl_kernel kernel)
{
    check(LAUNCH(gpu->queue, kernel));
    clReleaseKernel(kernel);
}

void near_misses(Gpu *gpu, cl_mem buffer, cl_mem other, cl_mem image)
{
    cl_program program = build(gpu, source, "");
    int start = 0, half = N;

    cl_kernel kernel = kernel_of(program, "plain");
    SET(kernel, 0, buffer);
    SET(kernel, 1, buffer);
    launch(gpu, kernel);

    kernel = kernel_of(program, "square");
    SET(kernel, 0, buffer);
    SET(kernel, 1, buffer);
    SET(kernel, 2, other);
    launch(gpu, kernel);

    kernel = kernel_of(program, "parts");
    SET(kernel, 0, buffer);
    SET(kernel, 1, buffer);
    SET(kernel, 2, start);
    SET(kernel, 3, half);
    launch(gpu, kernel);

    kernel = kernel_of(program, "masked");
    SET(kernel, 0, image);
    SET(kernel, 1, image);
    SET(kernel, 2, start);
    launch(gpu, kernel);
    clReleaseProgram(program);
}
