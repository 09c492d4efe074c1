// getDevices() gives an empty list where there is no such device.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

cl::Device first_gpu(const cl::Platform &platform)
{
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_GPU, &devices);
    return devices[0]; // warning: device-search
}

cl::Device first_gpu_if_any(const cl::Platform &platform)
{
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_GPU, &devices);
    return devices.empty() ? cl::Device() : devices[0];
}

cl_platform_id second_platform()
{
    cl_uint count = 0;
    if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0)
        return nullptr;
    std::vector<cl_platform_id> platforms(count);
    clGetPlatformIDs(count, platforms.data(), nullptr);
    return platforms[1]; // warning: device-search
}
