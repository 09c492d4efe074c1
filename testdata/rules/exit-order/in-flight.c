// A release flushes the queue, but does not wait for it.
#include "harness.h"

static float data[N];

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_mem buffer = new_buffer(&gpu, CL_MEM_COPY_HOST_PTR, data);
    check(clEnqueueReadBuffer(gpu.queue, buffer, CL_FALSE, 0, 4, data, 0, NULL, NULL)); // warning: exit-order
    clReleaseMemObject(buffer);
    gpu_close(&gpu);
}
