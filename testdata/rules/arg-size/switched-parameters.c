// Options that are not known decide the kernel's parameters. The arguments that are set show which were given.
#include "harness.h"

static const char *source = "#ifdef CHECKED\n#define FLAG global int *flag,\n#else\n#define FLAG\n#endif\n"
                            "kernel void shift(FLAG\n#ifndef EVEN\nshort size,\n#endif\n"
                            "global float *data, int offset) {}";

static cl_kernel make(cl_context context, const char *options)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, options, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "shift", NULL);
    clReleaseProgram(program);
    return kernel;
}

cl_kernel right(cl_context context, const char *options, cl_mem flag, short size, cl_mem data, int offset)
{
    cl_kernel kernel = make(context, options);
    cl_uint index = 0;
    if (flag)
        clSetKernelArg(kernel, index++, sizeof flag, &flag);
    if (size)
        clSetKernelArg(kernel, index++, sizeof size, &size);
    clSetKernelArg(kernel, index++, sizeof data, &data);
    clSetKernelArg(kernel, index++, sizeof offset, &offset);
    return kernel;
}

cl_kernel wrong(cl_context context, const char *options, cl_mem flag, cl_mem data, double offset)
{
    cl_kernel kernel = make(context, options);
    clSetKernelArg(kernel, 0, sizeof flag, &flag);
    clSetKernelArg(kernel, 1, sizeof data, &data);
    clSetKernelArg(kernel, 2, sizeof offset, &offset); // error: arg-size
    return kernel;
}
