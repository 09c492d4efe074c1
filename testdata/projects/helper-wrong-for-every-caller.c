// One caller provides for the failure. That does not make the helper right, nor the other callers wrong.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static char extensions[256];

static cl_int ask(cl_device_id device)
{
    return clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 256, extensions, NULL); // warning: info-buffer
}

int has_many(cl_device_id device)
{
    if (ask(device) == CL_INVALID_VALUE)
        return 1;
    return 0;
}

const char *list(cl_device_id device)
{
    return ask(device) ? NULL : extensions;
}

char initial(cl_device_id device)
{
    return ask(device) ? 0 : extensions[0];
}
