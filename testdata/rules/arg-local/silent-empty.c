// From OpenCL 3.1 on, a kernel may be given no __local memory.
#define CL_TARGET_OPENCL_VERSION 310
#include "harness.h"

cl_kernel without_scratch(cl_context context)
{
    const char *source = "kernel void k(local int *scratch) {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-cl-std=CL3.1", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    clReleaseProgram(program);
    clSetKernelArg(kernel, 0, 0, NULL);
    return kernel;
}
