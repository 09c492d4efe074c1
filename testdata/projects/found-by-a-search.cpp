// A search that we cannot follow may succeed, so the code behind it is live.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

static std::string extensions(cl_device_id device)
{
    size_t size = 0;
    if (clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, nullptr, &size) || size == 0)
        throw std::runtime_error("no extensions");
    std::vector<char> text(size);
    if (clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size, text.data(), nullptr))
        throw std::runtime_error("no extensions");
    return std::string(text.begin(), text.end() - 1);
}

static bool has_extension(cl_device_id device, const char *name)
{
    std::string all = extensions(device);
    std::istringstream words(all);
    while (words) {
        std::string word;
        words >> word;
        if (word == name)
            return true;
    }
    return false;
}

cl_int bind_data(cl_device_id device, cl_kernel kernel, cl_mem data)
{
    if (!has_extension(device, "cl_khr_fp64"))
        return CL_INVALID_DEVICE;
    return clSetKernelArg(kernel, 0, sizeof data, data); // error: arg-address
}
