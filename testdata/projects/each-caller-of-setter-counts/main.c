// The helper passes on whatever it is given, so its caller is to blame.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

cl_kernel lookup(int id); /* in code that is not linted */
static cl_int set_int(cl_kernel kernel, cl_uint index, int value) { return clSetKernelArg(kernel, index, sizeof value, &value); }

cl_int known(cl_program program)
{
    cl_kernel kernel = clCreateKernel(program, "scale", NULL);
    cl_int status = set_int(kernel, 1, 2); // error: arg-type
    return status | clReleaseKernel(kernel);
}

cl_int unknown(void) { return set_int(lookup(1), 1, 1) | set_int(lookup(2), 1, 2) | set_int(lookup(3), 1, 3); }
