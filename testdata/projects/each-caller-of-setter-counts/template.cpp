// The template takes any type, so its callers are to blame, even where none gets through it.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

template <class A, class B> cl_int set_both(cl_kernel kernel, A first, B second)
{
    return clSetKernelArg(kernel, 0, sizeof first, &first) | clSetKernelArg(kernel, 1, sizeof second, &second);
}

cl_int only_caller(cl_program program, cl_mem data, int factor)
{
    cl_kernel kernel = clCreateKernel(program, "scale", NULL);
    cl_int status = set_both(kernel, data, factor); // error: arg-type
    return status | clReleaseKernel(kernel);
}
