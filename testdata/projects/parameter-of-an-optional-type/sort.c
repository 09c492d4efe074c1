// The second buffer is a parameter only where the options give its type.
#include "harness.h"

cl_program build(const char *file); // in code that is not linted

void prepare(cl_mem data, int count)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(build("sort"), "sort", &status);
    check(status);
    check(clSetKernelArg(kernel, 0, sizeof data, &data));
    if (count)
        check(clSetKernelArg(kernel, 1, sizeof data, &data));
    clReleaseKernel(kernel);
}
