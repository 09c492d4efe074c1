// Helpers that take any numeric answer in the widest integer. Only one clears it first.
#include "harness.h"

static cl_ulong cleared(cl_device_id device, cl_device_info query)
{
    cl_ulong answer = 0;
    check(clGetDeviceInfo(device, query, sizeof answer, &answer, NULL));
    return answer;
}

static cl_ulong uncleared(cl_device_id device, cl_device_info query)
{
    cl_ulong answer;
    check(clGetDeviceInfo(device, query, sizeof answer, &answer, NULL)); // warning: info-type
    return answer;
}

cl_ulong speed(cl_device_id device)
{
    return cleared(device, CL_DEVICE_MAX_COMPUTE_UNITS) * uncleared(device, CL_DEVICE_MAX_CLOCK_FREQUENCY);
}
