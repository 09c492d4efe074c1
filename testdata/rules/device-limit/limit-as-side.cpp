#include "harness.hpp"

void run(cl::CommandQueue &queue, cl::Kernel &kernel, cl::Device &device)
{
    size_t limit = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>();
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, {N, N}, cl::NDRange(limit, limit)); // warning: device-limit
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, {N, N}, cl::NDRange(limit, 1)); // warning: device-limit
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, {N, N}, cl::NDRange(limit / 4, 4));
}
