// The padded count is lost to us, but is no less than the count, so the read never runs.
#include "kernels.h"

#include <math.h>

void fetch(const Gpu *gpu, int *out)
{
    size_t count = 4096, padded = (size_t)pow(2, ceil(log2((double)count)));
    cl_mem buffer = clCreateBuffer(gpu->context, CL_MEM_READ_WRITE, padded * sizeof(int), NULL, NULL);
    if (padded <= 1024)
        check(clEnqueueReadBuffer(gpu->queue, buffer, CL_TRUE, 0, count * sizeof(int), out, 0, NULL, NULL));
    clReleaseMemObject(buffer);
}
