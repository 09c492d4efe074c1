// Memory that is handed over in good order, and a staging buffer.
#include "harness.h"

static void staging(const Gpu *gpu)
{
    cl_mem pinned = new_buffer(gpu, CL_MEM_ALLOC_HOST_PTR, NULL), buffer = new_buffer(gpu, 0, NULL);
    float *view = clEnqueueMapBuffer(gpu->queue, pinned, CL_TRUE, CL_MAP_WRITE, 0, N * sizeof *view, 0, NULL, NULL, NULL);
    cl_kernel bump = new_kernel(gpu, "bump", buffer, NULL);
    for (int i = 0; i < 100; i++) {
        view[i] += 1;
        check(clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, N * sizeof *view, view, 0, NULL, NULL));
        check(LAUNCH(gpu->queue, bump));
    }
    clReleaseKernel(bump);
    clReleaseMemObject(buffer);
    clReleaseMemObject(pinned);
}

static void own_memory(const Gpu *gpu)
{
    static float data[N];
    cl_mem buffer = new_buffer(gpu, CL_MEM_USE_HOST_PTR, data);
    cl_kernel bump = new_kernel(gpu, "bump", buffer, NULL);
    data[0] = 1;
    for (int i = 0; i < 100; i++) {
        check(LAUNCH(gpu->queue, bump));
        clEnqueueMapBuffer(gpu->queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, sizeof data, 0, NULL, NULL, NULL);
        data[0] /= 2;
        check(clEnqueueUnmapMemObject(gpu->queue, buffer, data, 0, NULL, NULL));
    }
    check(LAUNCH(gpu->queue, bump));
    check(clEnqueueReadBuffer(gpu->queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));
    data[0] /= 2;
    check(clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));
    check(LAUNCH(gpu->queue, bump));
    check(clFinish(gpu->queue));
    clReleaseKernel(bump);
    clReleaseMemObject(buffer);
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    staging(&gpu);
    own_memory(&gpu);
    gpu_close(&gpu);
}
