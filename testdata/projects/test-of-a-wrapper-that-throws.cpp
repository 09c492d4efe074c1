// A test gives a wrapper a bad size, and complains if nothing is thrown. The second is wrong by accident.
#include "probe.h"

#include <stdexcept>

void fail(const char *why);

static cl_mem make_buffer(cl_context context, size_t size)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, &status);
    if (status != CL_SUCCESS)
        throw std::runtime_error("no buffer");
    return buffer;
}

void test_empty_buffer(cl_context context, cl_mem *buffer)
{
    try {
        *buffer = make_buffer(context, 0);
        fail("it was made");
    } catch (const std::runtime_error &) {
    }
}

void test_two_buffers(cl_context context, cl_mem *buffers)
{
    try {
        buffers[0] = make_buffer(context, 16);
        buffers[1] = make_buffer(context, 0); // error: transfer-size
    } catch (const std::runtime_error &) {
    }
}
