// The bindings ask the program's handler what to pass for its own class.
#include "harness.hpp"

template <typename T> struct Array {
    size_t count;
    cl::Buffer buffer;
};

namespace cl {
namespace detail {
template <typename T> struct KernelArgumentHandler<Array<T>, void> {
    static size_type size(const Array<T> &) { return sizeof(cl_mem); }
    static const cl_mem *ptr(const Array<T> &array) { return &array.buffer(); }
};
}
}

int main()
{
    Gpu gpu;
    cl::Program program(gpu.context, "kernel void scale(global float *data, float factor) {}", true);
    Array<float> data = {N, cl::Buffer(gpu.context, CL_MEM_READ_WRITE, BYTES)};
    cl::Kernel kernel(program, "scale");
    kernel.setArg(0, data);
    kernel.setArg(1, 0.5); // error: arg-size
    gpu.queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(N));
    gpu.queue.finish();
}
