#include "kernels.h"

void compares(Gpu *gpu)
{
    const char *source = "kernel void k(global float *v) { *v = *v == -INFINITY ? 0 : 1; }";
    cl_program program = clCreateProgramWithSource(gpu->context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, "-cl-finite-math-only", NULL, NULL)); // warning: build-options
    clReleaseProgram(program);
}
