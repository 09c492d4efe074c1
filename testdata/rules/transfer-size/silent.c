// Parts of buffers, and data that is measured in other units.
#include "harness.h"
#include <CL/cl_ext.h>

static void parts(const Gpu *gpu)
{
    static float data[N];
    static void *pointers[8];
    cl_mem buffer = new_buffer(gpu, 0, NULL);
    clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, N / 4 * sizeof(cl_float4), data, 0, NULL, NULL);
    clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, 8 * sizeof(void *), pointers, 0, NULL, NULL);
    for (size_t i = 0; i < N; i += 16)
        clEnqueueReadBuffer(gpu->queue, buffer, CL_TRUE, i * sizeof *data, 16 * sizeof *data, data + i, 0, NULL, NULL);
    clEnqueueCopyBuffer(gpu->queue, buffer, buffer, 0, 64, 64, 0, NULL, NULL);
    size_t zero[3] = {0, 0, 0}, region[3] = {128, 32, 1};
    clEnqueueReadBufferRect(gpu->queue, buffer, CL_TRUE, zero, zero, region, 0, 0, 0, 0, data, 0, NULL, NULL);
    clReleaseMemObject(buffer);
}

static void unrelated_sizes(const Gpu *gpu)
{
    size_t capacity = rand(), used = rand();
    char *data = calloc(capacity, 1);
    cl_mem buffer = clCreateBuffer(gpu->context, 0, capacity, NULL, NULL);
    clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, used, data, 0, NULL, NULL);
    clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, used, capacity, data + used, 0, NULL, NULL); // may be 0
    clReleaseMemObject(buffer);
    free(data);
}

cl_mem imported(const Gpu *gpu, cl_mem_ext_host_ptr *description)
{
    return clCreateBuffer(gpu->context, CL_MEM_USE_HOST_PTR | CL_MEM_EXT_HOST_PTR_QCOM, 0, description, NULL);
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    parts(&gpu);
    unrelated_sizes(&gpu);
    gpu_close(&gpu);
}
