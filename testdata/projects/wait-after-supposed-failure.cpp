// The event is empty only if the launch failed, and then wait() returns a status that is handled.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <cstdio>

struct Timing { cl::Event done; };

static bool launch(cl::CommandQueue &queue, const cl::Kernel &kernel, Timing *timing)
{
    cl::Event event;
    cl_int status = queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(256), cl::NullRange, nullptr, &event);
    if (status != CL_SUCCESS)
        return false;
    if (timing)
        timing->done = event;
    return true;
}

void measure(cl::CommandQueue &queue, const cl::Kernel &kernel)
{
    Timing timing;
    launch(queue, kernel, &timing);
    if (timing.done.wait() != CL_SUCCESS)
        std::puts("no timing");
}
