#include "harness.hpp"

struct half {
    unsigned short bits;
};

void upload(cl::CommandQueue &queue, cl::Buffer &buffer, const std::vector<half> &input)
{
    queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof(float) * input.size(), input.data()); // error: transfer-size
    queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, sizeof(half) * input.size(), input.data());
}
