// One table of names serves two builds. 'narrow' exists only in the 16-bit one, and the loop tests the status and goes on.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

static const char *source =
    "#if BITS == 16\n"
    "kernel void narrow(global float *p) { p[0] = 0; }\n"
    "#endif\n"
    "kernel void clear(global float *p) { p[0] = 0; }\n";
static const char *names[] = {"narrow", "clear"};
cl_kernel kernels[2];

int load(cl_context context)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    if (status != CL_SUCCESS)
        return 1;
    if (clBuildProgram(program, 0, NULL, "-DBITS=32", NULL, NULL) == CL_SUCCESS)
        for (int i = 0; i < 2; i++) {
            cl_kernel kernel = clCreateKernel(program, names[i], &status);
            if (status != CL_SUCCESS)
                printf("%s is not in this build\n", names[i]);
            if (status == CL_SUCCESS)
                kernels[i] = kernel;
        }
    clReleaseProgram(program);
    return 0;
}
