// Handles that only some paths set.
#include "harness.h"

cl_int partial_set_up(const Gpu *gpu)
{
    cl_int status;
    cl_mem second = NULL;
    cl_kernel kernel;
    cl_mem first = clCreateBuffer(gpu->context, 0, N, NULL, &status);
    if (status != CL_SUCCESS)
        return status;
    kernel = clCreateKernel(gpu->program, "produce", &status);
    if (status != CL_SUCCESS)
        goto done;
    second = clCreateBuffer(gpu->context, 0, N, NULL, &status);
    clReleaseKernel(kernel);
done:
    clReleaseMemObject(second); // warning: null-handle
    clReleaseMemObject(first);
    return status;
}

static float *map_all(const Gpu *gpu, cl_mem buffer)
{
    float *data = clEnqueueMapBuffer(gpu->queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, N, 0, NULL, NULL, NULL);
    if (!data) {
        fprintf(stderr, "cannot map\n");
        return NULL;
    }
    return data;
}

void clear_first(const Gpu *gpu, cl_mem buffer)
{
    float *data = map_all(gpu, buffer);
    data[0] = 0; // warning: null-handle
    check(clEnqueueUnmapMemObject(gpu->queue, buffer, data, 0, NULL, NULL));
}

int clear_both(const Gpu *gpu, cl_mem first, cl_mem second)
{
    float *data = map_all(gpu, first);
    if (!data)
        return -1;
    check(clEnqueueUnmapMemObject(gpu->queue, first, data, 0, NULL, NULL));
    data = map_all(gpu, second);
    data[0] = 0; // warning: null-handle
    return clEnqueueUnmapMemObject(gpu->queue, second, data, 0, NULL, NULL);
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_mem debug;
    if (getenv("DEBUG"))
        debug = new_buffer(&gpu, 0, NULL);
    clReleaseMemObject(debug); // warning: over-release
    gpu_close(&gpu);
}
