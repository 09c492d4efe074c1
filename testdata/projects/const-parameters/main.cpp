// A declaration whose parameters are const is still that of the same function.
#include "probe.h"

cl_kernel prepare(const cl_context context, const int variant);

int main()
{
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    cl_kernel kernel = prepare(context, 1);
    PROBE(kernel); // error: arg-type
    clReleaseKernel(kernel);
    clReleaseContext(context);
}
