// The kernel's helper stores to variables of a type that a missing header would have declared.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static const char *source = "void step(void) { Word a, b[2]; a = 1; b[0] = a; }\n"
                            "kernel void run(global int *out) { step(); out[0] = 1; }\n";

cl_kernel make(cl_context context)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "-include state.h", NULL, NULL);
    return clCreateKernel(program, "run", NULL);
}
