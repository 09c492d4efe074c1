// Sizes that are right by accident.
#include "kernels.h"

static const char *source = SOURCE(
    kernel void scale(global float *data, int count, float factor) {}
);

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_program program = build(&gpu, source, "");
    size_t count = N;
    float factor = 2;
    cl_mem data = zeroed(&gpu, CL_MEM_READ_WRITE, N * sizeof(float)), *where = &data;
    cl_kernel a = kernel_of(program, "scale"), b = kernel_of(program, "scale"), c = kernel_of(program, "scale");
    clSetKernelArg(a, 0, sizeof(&data), &data); // advice: arg-size
    clSetKernelArg(a, 1, sizeof(int), &count); // advice: arg-size
    size_t huge = (size_t)count << 21;
    clSetKernelArg(b, 1, sizeof(int), &huge); // warning: arg-size
    clSetKernelArg(a, 2, sizeof(int), &factor); // warning: arg-size
    clSetKernelArg(b, 0, sizeof(double), &data); // warning: arg-size
    clSetKernelArg(c, 0, sizeof(where), where); // advice: arg-size
    return 0;
}
