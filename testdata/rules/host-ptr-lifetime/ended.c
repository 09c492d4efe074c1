// Host memory that ends while its buffer is in use.
#include "harness.h"

static cl_mem on_the_stack(const Gpu *gpu)
{
    float data[N] = {0};
    return new_buffer(gpu, CL_MEM_USE_HOST_PTR, data);
}

static void out_of_scope(const Gpu *gpu)
{
    cl_mem buffer = on_the_stack(gpu);
    cl_kernel bump = new_kernel(gpu, "bump", buffer, NULL);
    check(LAUNCH(gpu->queue, bump)); // error: host-ptr-lifetime
    clReleaseKernel(bump);
    clReleaseMemObject(buffer);
}

static void freed_while_running(const Gpu *gpu)
{
    float *data = calloc(N, sizeof *data);
    cl_mem buffer = new_buffer(gpu, CL_MEM_USE_HOST_PTR, data);
    cl_kernel bump = new_kernel(gpu, "bump", buffer, NULL);
    check(LAUNCH(gpu->queue, bump));
    clReleaseMemObject(buffer);
    free(data); // error: host-ptr-lifetime
    clReleaseKernel(bump);
}

static void behind_two_buffers(const Gpu *gpu)
{
    static float data[N];
    cl_mem in = new_buffer(gpu, CL_MEM_USE_HOST_PTR, data), out = new_buffer(gpu, CL_MEM_USE_HOST_PTR, data);
    cl_kernel twice = new_kernel(gpu, "twice", in, out);
    check(LAUNCH(gpu->queue, twice)); // error: host-ptr-lifetime
    check(clFinish(gpu->queue));
    clReleaseKernel(twice);
    clReleaseMemObject(in);
    clReleaseMemObject(out);
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    out_of_scope(&gpu);
    freed_while_running(&gpu);
    behind_two_buffers(&gpu);
    gpu_close(&gpu);
}
