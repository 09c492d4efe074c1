// Every build that anybody makes has the switch. With no switch in sight, the same use is a mistake.
#include "probe.h"

void set_length(const cl_kernel *kernels, int length)
{
    cl_kernel kernel;
#ifdef WITH_DOT_PRODUCT
    kernel = kernels[0];
#endif
    check(clSetKernelArg(kernel, 0, sizeof length, &length));
}

void set_width(int width)
{
    cl_kernel kernel;
#ifdef VERBOSE
    printf("%d\n", kernel == NULL);
#endif
    check(clSetKernelArg(kernel, 0, sizeof width, &width)); // error: handle-cast
}
