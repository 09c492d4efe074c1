// The bindings pass on the type that they are given.
#include "harness.hpp"

cl_uint largest_group(const cl::Device &device)
{
    cl_uint group;
    device.getInfo(CL_DEVICE_MAX_WORK_GROUP_SIZE, &group); // error: info-type
    return group + device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
}

bool has_doubles(cl_device_id device)
{
    size_t size;
    check(clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, 0, nullptr, &size));
    std::unique_ptr<int[]> storage(new int[size]);
    check(clGetDeviceInfo(device, CL_DEVICE_DOUBLE_FP_CONFIG, size, storage.get(), nullptr));
    return storage[0] != 0;
}
