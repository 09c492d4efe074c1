// NDRange::get() gives the sizes themselves.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

void launch(cl::CommandQueue &queue, cl::Kernel &kernel)
{
    cl::NDRange global(8, 8);
    global.get()[0] = 16;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, cl::NDRange(16, 1));
    global.get()[0] = 24;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, cl::NDRange(16, 1)); // error: work-size
}
