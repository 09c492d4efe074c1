// Zeros, and memory that the program sees as numbers of two types, do not tell what a buffer holds.
#include "probe.h"

static void upload(const Gpu *gpu, cl_kernel kernel, const float *data, size_t size)
{
    cl_mem buffer = clCreateBuffer(gpu->context, CL_MEM_COPY_HOST_PTR, size, (void *)data, NULL);
    check(clSetKernelArg(kernel, 1, sizeof buffer, &buffer));
    clReleaseMemObject(buffer);
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_kernel kernel = make_kernel(gpu.context, TAKES_INT, NULL);

    float *scratch = malloc(64);
    int *counts = (int *)scratch;
    for (int i = 0; i < 16; i++)
        counts[i] = i;
    upload(&gpu, kernel, scratch, 64);

    float zero = 0, zeros[16] = {0};
    upload(&gpu, kernel, zeros, sizeof zeros);
    upload(&gpu, kernel, &zero, sizeof zero);

    float *reals = malloc(64);
    for (int i = 0; i < 16; i++)
        reals[i] = i;
    cl_mem buffer = clCreateBuffer(gpu.context, CL_MEM_COPY_HOST_PTR, 64, (char *)reals, NULL);
    check(clSetKernelArg(kernel, 1, sizeof buffer, &buffer)); // warning: arg-type
    return 0;
}
