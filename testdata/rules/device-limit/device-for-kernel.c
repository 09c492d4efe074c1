#include "harness.h"

static size_t fitted(size_t count, size_t limit)
{
    size_t size = limit < count ? limit : count;
    while (count % size)
        size--;
    return size;
}

void as_it_is(Gpu *gpu, cl_kernel kernel, size_t groups)
{
    size_t local;
    check(clGetDeviceInfo(gpu->device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof local, &local, NULL));
    size_t global = groups * local;
    check(clEnqueueNDRangeKernel(gpu->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL)); // warning: device-limit
}

void through_a_search(Gpu *gpu, cl_kernel kernel, size_t global)
{
    size_t limit;
    check(clGetDeviceInfo(gpu->device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof limit, &limit, NULL));
    size_t local = fitted(global, limit);
    check(clEnqueueNDRangeKernel(gpu->queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL)); // warning: device-limit
}
