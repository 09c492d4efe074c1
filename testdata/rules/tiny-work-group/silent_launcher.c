// A general launcher, whose kernel may well need the size that it is given.
#include "harness.h"

static cl_int launch(cl_command_queue queue, cl_kernel kernel, const size_t *sizes)
{
    size_t local = sizes[1];
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, sizes, &local, 0, NULL, NULL);
}

cl_int run(cl_command_queue queue, cl_kernel kernel)
{
    size_t sizes[] = {4096, 1};
    return launch(queue, kernel, sizes);
}
