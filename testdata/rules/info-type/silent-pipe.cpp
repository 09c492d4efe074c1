// A pipe has queries of its own.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

cl_uint packet_size(const cl::Pipe &pipe)
{
    cl_uint size;
    pipe.getInfo(CL_PIPE_PACKET_SIZE, &size);
    return size;
}
