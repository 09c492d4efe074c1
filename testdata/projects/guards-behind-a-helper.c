// The helper's likeliest way is the one on which each guard returns.
#include "kernels.h"

void lookup(int key, cl_int *status);

static void fetch(const Gpu *gpu, int key, cl_int *status)
{
    lookup(key, status);
    if (*status != CL_SUCCESS)
        clFlush(gpu->queue);
}

void prepare(const Gpu *gpu, double value)
{
    cl_int status;
    fetch(gpu, 1, &status);
    if (status != CL_SUCCESS)
        return;
    fetch(gpu, 2, &status);
    if (status != CL_SUCCESS)
        return;
    fetch(gpu, 3, &status);
    if (status != CL_SUCCESS)
        return;
    cl_mem buffer = zeroed(gpu, CL_MEM_READ_WRITE, 4);
    check(clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL)); // error: transfer-size
    clReleaseMemObject(buffer);
}
