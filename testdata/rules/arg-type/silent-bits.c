// Kernels that take reals as bits, and a scratch buffer with room for the widest type.
#include "kernels.h"

static const char *source = SOURCE(
    kernel void flip_keys(global uint *keys) { keys[get_global_id(0)] ^= 0x80000000; }
    kernel void store_bits(global int *out) { out[get_global_id(0)] = as_int(1.5f); }
    kernel void scratch(global float *out) { out[get_global_id(0)] = 1; });

static void run(const Gpu *gpu, cl_program program, const char *name, cl_mem buffer)
{
    cl_kernel kernel = kernel_of(program, name);
    SET(kernel, 0, buffer);
    launch(gpu, kernel, 1, &items, NULL);
    clReleaseKernel(kernel);
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_program program = build(&gpu, source, "");
    static float values[N] = {1, 2, 3};
    run(&gpu, program, "flip_keys", copy_of(&gpu, values, sizeof values));
    run(&gpu, program, "scratch", zeroed(&gpu, 0, N * sizeof(double)));

    cl_mem bits = zeroed(&gpu, 0, N * 4);
    cl_kernel kernel = kernel_of(program, "store_bits");
    SET(kernel, 0, bits);
    launch(&gpu, kernel, 1, &items, NULL);
    check(clEnqueueReadBuffer(gpu.queue, bits, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
}
