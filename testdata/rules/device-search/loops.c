// Searches that take every platform to have a device.
#include "harness.h"

cl_device_id first_gpu(const cl_platform_id *platforms, cl_uint count)
{
    for (cl_uint i = 0; i < count; i++) {
        cl_device_id device;
        cl_uint found = 0;
        cl_platform_id platform = platforms[i];
        if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, &found)) // warning: device-search
            return NULL;
        if (found)
            return device;
    }
    return NULL;
}

static cl_uint devices_of(cl_platform_id platform)
{
    cl_uint found = 0;
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &found)); // warning: device-search
    return found;
}

cl_uint all_devices(const cl_platform_id *platforms, cl_uint count)
{
    cl_uint total = 0, i = 0;
    while (i < count)
        total += devices_of(platforms[i++]);
    return total;
}

cl_uint all_gpus(const cl_platform_id *platforms, cl_uint count)
{
    cl_uint total = 0, found = 0;
    for (cl_uint i = 0; i < count; i++) {
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 0, NULL, &found); // warning: device-search
        total += found;
    }
    return total;
}

cl_platform_id second_platform(void)
{
    cl_platform_id platforms[4];
    cl_uint count;
    check(clGetPlatformIDs(4, platforms, &count));
    if (count == 0)
        exit(1);
    return platforms[1]; // warning: device-search
}

cl_context first_with_a_gpu(cl_platform_id *platforms, cl_uint count)
{
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, 0, 0};
    for (cl_uint i = 0; i < count; i++) {
        cl_int status;
        properties[1] = (cl_context_properties)platforms[i];
        cl_context context = clCreateContextFromType(properties, CL_DEVICE_TYPE_GPU, NULL, NULL, &status); // warning: device-search
        check(status);
        if (context)
            return context;
    }
    return NULL;
}

cl_platform_id chosen_by_a_constant(void)
{
    const int chosen = 1;
    cl_platform_id platforms[4];
    check(clGetPlatformIDs(4, platforms, NULL));
    return platforms[chosen]; // warning: device-search
}

cl_uint only_prints(cl_platform_id *platforms, cl_uint count)
{
    cl_uint found, total = 0;
    for (cl_uint i = 0; i < count; i++) {
        cl_int status = clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 0, NULL, &found); // warning: device-search
        if (status != CL_SUCCESS)
            puts("no GPU");
        total += found;
    }
    return total;
}

int version_of(cl_platform_id platform);

cl_uint recent_gpus(const cl_platform_id *platforms, cl_uint count)
{
    cl_uint total = 0;
    for (cl_uint i = 0; i < count; i++)
        if (version_of(platforms[i]) >= 120) {
            cl_uint found = 0;
            check(clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_GPU, 0, NULL, &found)); // warning: device-search
            total += found;
        }
    return total;
}
