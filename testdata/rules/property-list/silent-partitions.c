// A vendor's way to partition a device takes a list, not one value.
#include "harness.h"

#include <CL/cl_ext.h>

cl_int by_names(cl_device_id device, cl_device_id *part)
{
    cl_device_partition_property names[] = {CL_DEVICE_PARTITION_BY_NAMES_INTEL, 1, 2, 3, CL_PARTITION_BY_NAMES_LIST_END_INTEL, 0};
    return clCreateSubDevices(device, names, 1, part, NULL);
}
