// A library whose clean-up forgets one of the objects that its set-up makes.
#include "harness.h"

static cl_mem input, output, lent, by_helper;

void start(cl_context context, cl_kernel kernel)
{
    cl_int status;
    input = clCreateBuffer(context, 0, N, NULL, &status);
    check(status);
    output = clCreateBuffer(context, 0, N, NULL, &status); // advice: leak
    check(status);
    lent = clCreateBuffer(context, 0, N, NULL, &status);
    check(status);
    by_helper = clCreateBuffer(context, 0, N, NULL, &status);
    check(status);
    if (output)
        check(clSetKernelArg(kernel, 0, sizeof output, &output));
}

cl_mem lend(void)
{
    return lent;
}

void drop(cl_mem *buffer);

void stop(void)
{
    clReleaseMemObject(input);
    drop(&by_helper);
}
