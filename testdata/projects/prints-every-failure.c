// A function that only ever prints its failures has not forgotten to leave, whatever its helpers do.
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

static cl_program load(cl_context context, const char *source)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    if (status != CL_SUCCESS)
        exit(1);
    if (clBuildProgram(program, 0, NULL, "", NULL, NULL) != CL_SUCCESS)
        exit(1);
    return program;
}

void prepare(cl_context context, int count)
{
    cl_int status;
    cl_program program = load(context, "kernel void fill(int count) {}");
    cl_kernel kernel = clCreateKernel(program, "fill", &status);
    if (status != CL_SUCCESS)
        fprintf(stderr, "error %d\n", status);
    check(clSetKernelArg(kernel, 0, sizeof count, &count));
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}
