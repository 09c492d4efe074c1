// Handles that hold whatever was on the stack.
#include "harness.h"

void no_platform(cl_device_id *device)
{
    cl_platform_id platform;
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, device, NULL)); // error: handle-cast
}

cl_mem set_too_early(const Gpu *gpu, cl_kernel kernel)
{
    cl_mem buffer;
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer)); // error: handle-cast
    buffer = new_buffer(gpu, 0, NULL);
    return buffer;
}

static int find_platform(cl_platform_id *platform)
{
#ifdef WITH_PLATFORMS
    return clGetPlatformIDs(1, platform, NULL);
#endif
    return -1;
}

void give_up(void);

void set_by_a_helper(cl_device_id *device)
{
    cl_platform_id platform;
    if (find_platform(&platform))
        give_up();
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, device, NULL));
}
