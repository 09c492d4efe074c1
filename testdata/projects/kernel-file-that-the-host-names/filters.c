// Of the namesakes, the one in the file that is named counts.
#include "harness.h"

cl_program build(const char *file); // in code that is not linted

void prepare(cl_mem data, int count)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(build("blur.cl"), "blur", &status);
    check(status);
    check(clSetKernelArg(kernel, 0, sizeof data, &data));
    check(clSetKernelArg(kernel, 1, sizeof count, &count));
    check(clSetKernelArg(kernel, 2, sizeof count, &count)); // error: arg-index
    clReleaseKernel(kernel);
}
