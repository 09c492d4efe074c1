// A helper that throws unless one of its tests succeeds is taken to return, at each of its calls.
#include "harness.h"

#include <cstring>
#include <stdexcept>

static int version_of(cl_device_id device)
{
    char text[256];
    check(clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof text, text, NULL));
    if (strstr(text, "OpenCL 1."))
        return 1;
    if (strstr(text, "OpenCL 2."))
        return 2;
    throw std::runtime_error("unknown version");
}

int compare(Gpu *gpu, cl_device_id a, cl_device_id b, cl_device_id c)
{
    int sum = version_of(a) + version_of(b) + version_of(c) + version_of(gpu->device);
    cl_mem buffer = new_buffer(gpu, 0, NULL);
    clReleaseMemObject(buffer);
    clReleaseMemObject(buffer); // error: over-release
    return sum;
}
