// Searches that go on, and choices that are meant to be final.
#include "harness.h"

cl_uint all_gpus(const cl_platform_id *platforms, cl_uint count)
{
    cl_uint total = 0;
    for (cl_uint i = 0; i < count; i++) {
        cl_uint found = 0;
        cl_int status = clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 0, NULL, &found);
        if (status != CL_SUCCESS && status != CL_DEVICE_NOT_FOUND)
            exit(1);
        total += found;
    }
    return total;
}

cl_uint by_count(const cl_platform_id *platforms, cl_uint count)
{
    cl_uint total = 0;
    for (cl_uint i = 0; i < count; i++) {
        cl_uint found = 0;
        cl_device_id devices[8];
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 0, NULL, &found);
        if (found == 0)
            continue;
        check(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 8, devices, NULL));
        total += found;
    }
    return total;
}

cl_device_id of_vendor(const cl_platform_id *platforms, cl_uint count)
{
    cl_device_id device = NULL;
    for (cl_uint i = 0; i < count; i++) {
        char name[1024];
        check(clGetPlatformInfo(platforms[i], CL_PLATFORM_VENDOR, sizeof name, name, NULL));
        if (strstr(name, "Intel"))
            check(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 1, &device, NULL));
    }
    return device;
}

cl_device_id second_platforms_gpu(void)
{
    cl_platform_id platforms[4];
    cl_device_id devices[4];
    cl_uint count;
    check(clGetPlatformIDs(4, platforms, &count));
    if (count < 2)
        exit(1);
    check(clGetDeviceIDs(platforms[1], CL_DEVICE_TYPE_GPU, 4, devices, NULL));
    return devices[0];
}
