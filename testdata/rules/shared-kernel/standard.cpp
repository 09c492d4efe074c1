// The threads of the C++ library, started in each of its ways.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>
#include <future>
#include <thread>

static void fill(cl::CommandQueue &queue, cl::Kernel &kernel, int value)
{
    kernel.setArg(0, value); // warning: shared-kernel
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(64));
}

void by_function(cl::CommandQueue &queue, const cl::Program &program)
{
    cl::Kernel kernel(program, "fill");
    std::thread first(fill, std::ref(queue), std::ref(kernel), 1), second(fill, std::ref(queue), std::ref(kernel), 2);
    first.join();
    second.join();
}

void by_lambda(cl::CommandQueue &queue, const cl::Program &program, int count)
{
    cl::Kernel kernel(program, "fill");
    std::vector<std::thread> threads;
    for (int i = 0; i < count; i++)
        threads.emplace_back([&, i] {
            kernel.setArg(0, i); // warning: shared-kernel
            queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(64));
        });
    for (auto &thread : threads)
        thread.join();
}

struct Filler {
    cl::CommandQueue queue;
    cl::Kernel kernel;

    void fill(int value)
    {
        kernel.setArg(0, value); // warning: shared-kernel
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(64));
    }
    void by_method();
};

void Filler::by_method()
{
    auto other = std::async(std::launch::async, &Filler::fill, this, 1);
    fill(2);
    other.get();
}
