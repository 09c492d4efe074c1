// Buffers that no driver's answer comes near.
#include "harness.h"

void describe(cl_device_id device)
{
    static char name[128], vendor[64], extensions[1 << 16];
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL);
    clGetDeviceInfo(device, CL_DEVICE_VENDOR, sizeof vendor, vendor, NULL);
    clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);
}
