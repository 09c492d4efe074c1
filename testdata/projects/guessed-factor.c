// The stride is lost to us, and may well be 1.
#include "kernels.h"

#include <math.h>

void fetch(const Gpu *gpu, int *out, size_t count, double spacing)
{
    size_t stride = (size_t)ceil(spacing);
    cl_mem buffer = clCreateBuffer(gpu->context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, count * sizeof(int), out, NULL);
    if (!buffer)
        return;
    check(clEnqueueReadBuffer(gpu->queue, buffer, CL_TRUE, 0, stride * count * sizeof(int), out, 0, NULL, NULL));
    clReleaseMemObject(buffer);
}
