// Two words of an array for one wide integer.
#include "kernels.h"

static const char *source = SOURCE(kernel void seed(ulong key, long offset) {});

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_kernel seed = kernel_of(build(&gpu, source, ""), "seed");
    cl_uint words[3] = {1, 2, 3};
    size_t one = 1;
    check(clSetKernelArg(seed, 0, sizeof(cl_ulong), &words[0]));
    check(clSetKernelArg(seed, 1, sizeof(cl_long), words));
    launch(&gpu, seed, 1, &one, NULL);
    check(clSetKernelArg(seed, 0, sizeof(cl_ulong), &words[2])); // error: arg-size
    cl_int sides[2] = {640, 480};
    check(clSetKernelArg(seed, 1, sizeof(cl_long), &sides[0])); // advice: arg-size
    return 0;
}
