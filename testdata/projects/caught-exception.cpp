// A handler runs after a call of the bindings has failed.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

void released_on_both_ways(cl::CommandQueue &queue, cl_context context)
{
    cl_mem scratch = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, nullptr, nullptr);
    try {
        queue.enqueueBarrierWithWaitList();
        clReleaseMemObject(scratch);
    } catch (const cl::Error &) {
        clReleaseMemObject(scratch);
    }
}

void released_again(cl::CommandQueue &queue, cl_context context)
{
    cl_mem scratch = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, nullptr, nullptr);
    try {
        clReleaseMemObject(scratch);
        queue.enqueueBarrierWithWaitList();
    } catch (const cl::Error &) {
        clReleaseMemObject(scratch); // error: over-release
    }
}
