// The list is constant, but not what it points to.
#include "harness.h"

#include <array>
#include <vector>

void fill(const std::vector<std::vector<float> *> &all);

struct Matrices {
    std::array<std::vector<float>, 2> data;
    std::vector<std::vector<float> *> all;

    Matrices()
    {
        all = {&data[0], &data[1]};
        fill(all);
    }
};

void upload(const Gpu *gpu, cl_mem buffer)
{
    Matrices matrices;
    check(clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, 64, matrices.data[0].data(), 0, nullptr, nullptr));
}
