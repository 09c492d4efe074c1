// Uploads 100 MiB from pageable memory, and as much from pinned memory. It needs only OpenCL 1.0.
#include "../include/harness.h"

enum { SIZE = 1 << 20 };

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_mem buffer = clCreateBuffer(gpu.context, 0, SIZE, NULL, NULL);
    cl_mem staging = clCreateBuffer(gpu.context, CL_MEM_ALLOC_HOST_PTR, SIZE, NULL, NULL);
    int *pinned = clEnqueueMapBuffer(gpu.queue, staging, CL_TRUE, CL_MAP_WRITE, 0, SIZE, 0, NULL, NULL, NULL);
    int *pageable = calloc(1, SIZE);
    for (int i = 0; i < 100; i++) {
        *pageable = i, *pinned = ~i;
        check(clEnqueueWriteBuffer(gpu.queue, buffer, CL_TRUE, 0, SIZE, pageable, 0, NULL, NULL));
        check(clEnqueueWriteBuffer(gpu.queue, buffer, CL_TRUE, 0, SIZE, pinned, 0, NULL, NULL));
    }
}
