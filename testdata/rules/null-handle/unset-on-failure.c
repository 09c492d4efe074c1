#include "harness.h"

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_int status;
    cl_mem first, second, third = NULL;
    first = clCreateBuffer(gpu.context, 0, N, NULL, &status);
    if (status != CL_SUCCESS)
        goto done;
    second = clCreateBuffer(gpu.context, 0, N, NULL, &status);
    if (status != CL_SUCCESS)
        goto done;
    third = clCreateBuffer(gpu.context, 0, N, NULL, &status);
done:
    clReleaseMemObject(first); // warning: null-handle
    if (second)
        clReleaseMemObject(second); // warning: over-release
    clReleaseMemObject(third); // warning: null-handle
    gpu_close(&gpu);
    return status != CL_SUCCESS;
}
