// The caller's `mode` picks the name, so the first case is not the only one.
#include <CL/cl.h>

static const char *source = "kernel void fill(global int *out) {} kernel void scale(global int *out, int by) {}";

static const char *name_of(int mode)
{
    switch (mode) {
    case 0: return "fill";
    default: return "scale";
    }
}

int mode_in_use(void);

void run(cl_context context, cl_mem out, int by)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, name_of(mode_in_use()), NULL);
    clSetKernelArg(kernel, 0, sizeof out, &out);
    clSetKernelArg(kernel, 1, sizeof by, &by);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}
