// The names of a structured binding are the parts of what it binds. Where those are not known, nothing is said of them.
#include "probe.h"

#include <map>
#include <tuple>
#include <utility>
#include <vector>

struct Pair {
    cl_kernel whole, real;
};

static Pair make_both(cl_context context)
{
    return {make_kernel(context, TAKES_INT, ""), make_kernel(context, TAKES_FLOAT, "")};
}

void releases_through_names(cl_context context, int rounds)
{
    for (int i = 0; i < rounds; i++) {
        std::map<int, cl_mem> buffers;
        buffers[0] = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, nullptr, nullptr);
        for (auto &[key, buffer] : buffers)
            clReleaseMemObject(buffer);

        auto [size, other] = std::make_tuple(64, clCreateBuffer(context, CL_MEM_READ_WRITE, 64, nullptr, nullptr));
        clReleaseMemObject(other);
    }
}

int main()
{
    Gpu gpu;
    gpu_open(&gpu);
    auto [whole, real] = make_both(gpu.context);
    PROBE(whole); // error: arg-type
    PROBE(real);

    auto [count, kernel] = std::make_pair(1, make_kernel(gpu.context, TAKES_INT, ""));
    PROBE(kernel); // error: arg-type

    Pair pair = make_both(gpu.context);
    auto &[first, second] = pair;
    std::swap(first, second);
    PROBE(pair.whole);
    PROBE(pair.real); // error: arg-type

    std::vector<Pair> pairs;
    pairs.push_back(make_both(gpu.context));
    for (const auto &[left, right] : pairs) {
        PROBE(left); // error: arg-type
        PROBE(right);
    }
}
