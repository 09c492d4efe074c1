// Objects of two contexts in one call.
#include "harness.h"

static void two_contexts(const Gpu *gpu)
{
    float data[N] = {0};
    cl_context other = clCreateContext(NULL, 1, &gpu->device, NULL, NULL, NULL);
    cl_mem buffer = clCreateBuffer(other, 0, sizeof data, NULL, NULL);
    check(clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL)); // error: context-mismatch
    cl_kernel kernel = clCreateKernel(gpu->program, "produce", NULL);
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer)); // error: context-mismatch
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    clReleaseContext(other);
}

static void another_device(const Gpu *gpu)
{
    cl_device_id devices[2];
    check(clGetDeviceIDs(gpu->platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL));
    cl_context context = clCreateContext(NULL, 1, devices, NULL, NULL, NULL);
    clReleaseCommandQueue(clCreateCommandQueue(context, devices[1], 0, NULL)); // error: context-mismatch, warning: device-search
    clReleaseContext(context);
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    two_contexts(&gpu);
    another_device(&gpu);
    gpu_close(&gpu);
}
