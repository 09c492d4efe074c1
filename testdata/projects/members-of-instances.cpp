// Each instance of a template has static members of its own.
#include "harness.h"

template <class T> struct Traits;
template <> struct Traits<double> {
    static constexpr int size = 8;
};
template <> struct Traits<short> {
    static constexpr int size = 2;
};

static void set(cl_kernel kernel, cl_uint index, const int &size, const void *value)
{
    check(clSetKernelArg(kernel, index, size, value));
}

void run(cl_context context, long wide, short narrow)
{
    const char *source = "kernel void k(long wide, short narrow, long more) {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    set(kernel, 0, Traits<double>::size, &wide);
    set(kernel, 1, Traits<short>::size, &narrow);
    set(kernel, 2, Traits<short>::size, &narrow); // error: arg-size
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}
