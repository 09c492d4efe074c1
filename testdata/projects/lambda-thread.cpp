// A lambda that no path runs, as a thread's, is checked by itself.
#include "probe.h"

#include <thread>

struct Kernels {
    cl_kernel whole, real;
};

int main()
{
    Gpu gpu;
    gpu_open(&gpu);
    Kernels kernels;
    kernels.whole = make_kernel(gpu.context, TAKES_INT, "");
    kernels.real = make_kernel(gpu.context, TAKES_FLOAT, "");
    std::thread worker([&] {
        PROBE(kernels.whole); // error: arg-type
        PROBE(kernels.real);
    });
    worker.join();
}
