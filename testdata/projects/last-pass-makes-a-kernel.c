// Whichever pass made the kernel, its launch is checked.
#include "harness.h"

int coarsest_scale(void);

void launch_finest(const Gpu *gpu, cl_mem data)
{
    const char *source = "kernel void scale(global float *data, float factor) {}";
    cl_int status;
    cl_program program = clCreateProgramWithSource(gpu->context, 1, &source, NULL, &status);
    check(status);
    check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "scale", &status);
    check(status);
    for (int scale = coarsest_scale(); scale >= 1; scale /= 2) {
        if (scale != 1)
            check(clFinish(gpu->queue));
        clReleaseKernel(kernel);
        kernel = clCreateKernel(program, "scale", &status);
        check(status);
    }
    size_t global = N;
    check(clSetKernelArg(kernel, 0, sizeof data, &data));
    check(clEnqueueNDRangeKernel(gpu->queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL)); // error: arg-unset
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}
