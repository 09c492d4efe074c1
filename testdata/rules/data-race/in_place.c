// A stencil is right with two buffers, and races with one. A scaling is right with either.
#include "kernels.h"

static const char *source = SOURCE(
    kernel void smooth(global const float *in, global float *out)
    {
        size_t i = get_global_id(0);
        out[i] = in[i] + in[i + 1]; // warning: data-race
    }
    kernel void apart(global const float *in, global float *out)
    {
        size_t i = get_global_id(0);
        out[i] = in[i] + in[i + 1];
    }
    kernel void scale(global const float *in, global float *out) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }
);

static void run(Gpu *gpu, cl_program program, const char *name, cl_mem in, cl_mem out)
{
    cl_kernel kernel = kernel_of(program, name);
    size_t global = 256;
    SET(kernel, 0, in);
    SET(kernel, 1, out);
    launch(gpu, kernel, 1, &global, NULL);
    clReleaseKernel(kernel);
}

void check_all(Gpu *gpu)
{
    cl_program program = build(gpu, source, "");
    cl_mem first = zeroed(gpu, 0, 2048), second = zeroed(gpu, 0, 2048);
    run(gpu, program, "smooth", first, first);
    run(gpu, program, "apart", first, second);
    run(gpu, program, "scale", first, first);
    clReleaseMemObject(first);
    clReleaseMemObject(second);
    clReleaseProgram(program);
}
