// Null handles that are tested, that are legal, or that other code may have set.
#include "harness.h"

void load_buffer(cl_mem *buffer);

cl_int tested(const Gpu *gpu)
{
    cl_int status;
    cl_mem second = NULL;
    cl_mem first = clCreateBuffer(gpu->context, 0, N, NULL, &status);
    if (status != CL_SUCCESS)
        goto done;
    second = clCreateBuffer(gpu->context, 0, N, NULL, &status);
done:
    if (second)
        clReleaseMemObject(second);
    if (first != NULL)
        clReleaseMemObject(first);
    return status;
}

int clear_first(const Gpu *gpu, cl_mem buffer)
{
    float *data = clEnqueueMapBuffer(gpu->queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, N, 0, NULL, NULL, NULL);
    if (!data)
        return -1;
    data[0] = 0;
    return clEnqueueUnmapMemObject(gpu->queue, buffer, data, 0, NULL, NULL);
}

void give_up(void);
int is_loaded(void);

static int load_kernel(const Gpu *gpu, cl_kernel *kernel)
{
    if (!is_loaded())
        return -1;
    *kernel = clCreateKernel(gpu->program, "produce", NULL);
    return 0;
}

void set_by_a_helper(const Gpu *gpu, cl_mem buffer)
{
    cl_kernel kernel;
    if (load_kernel(gpu, &kernel))
        give_up();
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    clReleaseKernel(kernel);
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_mem none = NULL, loaded = NULL, debug;
    cl_device_id only = NULL;
    size_t size;
    cl_kernel kernel = new_kernel(&gpu, "produce", none, NULL);
    check(clGetKernelWorkGroupInfo(kernel, only, CL_KERNEL_WORK_GROUP_SIZE, sizeof size, &size, NULL));
    clReleaseKernel(kernel);
    load_buffer(&loaded);
    clReleaseMemObject(loaded);
    if (clRetainMemObject(none) != CL_INVALID_MEM_OBJECT)
        abort();

    int debugs = getenv("DEBUG") != NULL;
    if (debugs)
        debug = new_buffer(&gpu, 0, NULL);
    check(clFinish(gpu.queue));
    if (debugs)
        clReleaseMemObject(debug);
    gpu_close(&gpu);
}
