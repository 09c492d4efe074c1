#include "harness.h"

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

void capped(Gpu *gpu, cl_kernel kernel, size_t global, size_t wanted)
{
    size_t limit;
    check(clGetDeviceInfo(gpu->device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof limit, &limit, NULL));
    size_t modest = smaller(limit, 128), own = wanted;
    if (own > limit)
        own = limit;
    check(clEnqueueNDRangeKernel(gpu->queue, kernel, 1, NULL, &global, &modest, 0, NULL, NULL));
    check(clEnqueueNDRangeKernel(gpu->queue, kernel, 1, NULL, &global, &own, 0, NULL, NULL));
}
