// The path that supposes the first call to fail ends there, which does not clear the second argument.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdarg.h>
#include <stdlib.h>

static void set_all(cl_kernel kernel, int count, ...)
{
    va_list list;
    va_start(list, count);
    for (int i = 0; i < count; i++) {
        void *value = va_arg(list, void *);
        if (clSetKernelArg(kernel, i, va_arg(list, size_t), value) != CL_SUCCESS) {
            clReleaseKernel(kernel);
            exit(1);
        }
    }
    va_end(list);
}

cl_int listed(cl_program program, cl_mem data, int factor)
{
    cl_kernel kernel = clCreateKernel(program, "scale", NULL);
    set_all(kernel, 2, &data, sizeof data, &factor, sizeof factor); // error: arg-type
    return clReleaseKernel(kernel);
}
