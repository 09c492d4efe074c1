// Memory that is used on the wrong side of a map or an unmap.
#include "harness.h"

static float *map(const Gpu *gpu, cl_mem buffer, cl_map_flags flags)
{
    return clEnqueueMapBuffer(gpu->queue, buffer, CL_TRUE, flags, 0, N * sizeof(float), 0, NULL, NULL, NULL);
}

static void pointers(const Gpu *gpu)
{
    cl_mem buffer = new_buffer(gpu, 0, NULL);
    float *view = map(gpu, buffer, CL_MAP_READ);
    view[0] = 1; // warning: map-protocol
    clEnqueueUnmapMemObject(gpu->queue, buffer, view, 0, NULL, NULL);
    printf("%f\n", view[0]); // warning: map-protocol
    view = map(gpu, buffer, CL_MAP_WRITE_INVALIDATE_REGION);
    printf("%f\n", view[0]); // warning: map-protocol
    clEnqueueUnmapMemObject(gpu->queue, buffer, view, 0, NULL, NULL);
    clEnqueueUnmapMemObject(gpu->queue, buffer, view, 0, NULL, NULL); // warning: map-protocol
    clReleaseMemObject(buffer);
}

static void launched_while_mapped(const Gpu *gpu)
{
    cl_mem buffer = new_buffer(gpu, 0, NULL);
    cl_kernel bump = new_kernel(gpu, "bump", buffer, NULL);
    float *view = map(gpu, buffer, CL_MAP_WRITE);
    memset(view, 0, N * sizeof *view);
    check(LAUNCH(gpu->queue, bump)); // warning: map-protocol
    clEnqueueUnmapMemObject(gpu->queue, buffer, view, 0, NULL, NULL);
    clReleaseKernel(bump);
    clReleaseMemObject(buffer);
}

static void never_unmapped(const Gpu *gpu)
{
    cl_mem buffer = new_buffer(gpu, 0, NULL);
    cl_kernel produce = new_kernel(gpu, "produce", buffer, NULL);
    check(LAUNCH(gpu->queue, produce));
    float *view = clEnqueueMapBuffer(gpu->queue, buffer, CL_TRUE, CL_MAP_READ, 0, 64, 0, NULL, NULL, NULL); // warning: map-protocol
    printf("%f\n", view[0]);
    clReleaseKernel(produce);
    clReleaseMemObject(buffer);
}

static void never_mapped(const Gpu *gpu)
{
    static float data[N];
    cl_mem buffer = new_buffer(gpu, CL_MEM_USE_HOST_PTR, data);
    cl_kernel bump = new_kernel(gpu, "bump", buffer, NULL);
    check(LAUNCH(gpu->queue, bump));
    check(clFinish(gpu->queue));
    printf("%f\n", data[0]); // warning: map-protocol
    data[0] = 0; // warning: map-protocol
    check(LAUNCH(gpu->queue, bump));
    check(clFinish(gpu->queue));
    clReleaseKernel(bump);
    clReleaseMemObject(buffer);
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    pointers(&gpu);
    launched_while_mapped(&gpu);
    never_unmapped(&gpu);
    never_mapped(&gpu);
    gpu_close(&gpu);
}
