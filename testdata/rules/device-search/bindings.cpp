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
