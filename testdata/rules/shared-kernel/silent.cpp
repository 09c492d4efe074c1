// Threads that take turns, that have a kernel each, or that are handed one.
#include "harness.h"

#include <condition_variable>
#include <mutex>
#include <thread>

void enter_critical();
void leave_critical();

static void produce(const Gpu *gpu, cl_kernel kernel, cl_mem buffer)
{
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    check(LAUNCH(gpu->queue, kernel));
}

template <class Work> static void twice_at_once(Work work)
{
    std::thread first(work), second(work);
    first.join();
    second.join();
}

void in_turn(const Gpu *gpu, cl_kernel kernel, cl_mem buffer)
{
    std::mutex mutex;
    twice_at_once([&] {
        std::lock_guard<std::mutex> guard(mutex);
        produce(gpu, kernel, buffer);
    });
    produce(gpu, kernel, buffer);
    twice_at_once([&] { check(LAUNCH(gpu->queue, kernel)); });
    std::thread(produce, gpu, kernel, buffer).join();
    std::thread(produce, gpu, kernel, buffer).join();
}

void by_own_lock(const Gpu *gpu, cl_kernel kernel, cl_mem buffer)
{
    twice_at_once([&] {
        enter_critical();
        produce(gpu, kernel, buffer);
        leave_critical();
    });
}

void one_each(const Gpu *gpu, cl_mem buffer)
{
    twice_at_once([&] {
        static thread_local cl_kernel kernel;
        if (!kernel)
            kernel = clCreateKernel(gpu->program, "produce", NULL);
        produce(gpu, kernel, buffer);
    });
}

void handed_over(const Gpu *gpu, cl_mem buffer)
{
    std::mutex mutex;
    std::condition_variable is_ready;
    cl_kernel kernel = NULL;
    std::thread worker([&] {
        std::unique_lock<std::mutex> guard(mutex);
        is_ready.wait(guard, [&] { return kernel != NULL; });
        produce(gpu, kernel, buffer);
    });
    {
        std::lock_guard<std::mutex> guard(mutex);
        kernel = new_kernel(gpu, "produce", buffer, NULL);
    }
    is_ready.notify_one();
    worker.join();
    clReleaseKernel(kernel);
}

void takes_turns_by_a_flag(cl::CommandQueue &queue, cl::Kernel &kernel, cl::Buffer &buffer)
{
    std::mutex mutex;
    bool is_busy = false;
    auto work = [&] {
        {
            std::lock_guard<std::mutex> guard(mutex);
            if (is_busy)
                return;
            is_busy = true;
        }
        kernel.setArg(0, buffer);
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(64));
        std::lock_guard<std::mutex> guard(mutex);
        is_busy = false;
    };
    std::thread first(work), second(work);
    first.join();
    second.join();
}
