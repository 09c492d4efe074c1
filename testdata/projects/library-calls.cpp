// The libraries copy objects, move handles about, and run code that they were given earlier.
#include "harness.h"

#include <algorithm>
#include <functional>
#include <getopt.h>
#include <pthread.h>
#include <vector>

struct Shared {
    cl_mem buffer;
    explicit Shared(cl_mem made) : buffer(made) {}
    Shared(const Shared &other) : buffer(other.buffer) { clRetainMemObject(buffer); }
    ~Shared() { clReleaseMemObject(buffer); }
};

static void make_and_release(const Gpu &gpu, size_t size)
{
    clReleaseMemObject(clCreateBuffer(gpu.context, CL_MEM_READ_WRITE, size, nullptr, nullptr));
}

void keeps_a_copy(const Gpu &gpu, const float *data)
{
    std::vector<Shared> kept;
    {
        Shared original(new_buffer(&gpu, CL_MEM_READ_WRITE, nullptr));
        kept.push_back(original);
    }
    check(clEnqueueWriteBuffer(gpu.queue, kept[0].buffer, CL_TRUE, 0, 64, data, 0, nullptr, nullptr));
}

void reorders(const Gpu &gpu, int rounds)
{
    for (int i = 0; i < rounds; i++) {
        cl_mem buffers[] = {new_buffer(&gpu, CL_MEM_READ_WRITE, nullptr), new_buffer(&gpu, CL_MEM_READ_WRITE, nullptr)};
        std::reverse(buffers, buffers + 2);
        clReleaseMemObject(buffers[0]);
        clReleaseMemObject(buffers[1]);
    }
}

void calls_later(const Gpu &gpu)
{
    size_t size;
    std::function<void()> measure = [&size] { size = 64; };
    size = 0;
    measure();
    make_and_release(gpu, size);
}

float waits_in_a_callback(const Gpu &gpu, cl_mem buffer, const std::function<void()> &wait)
{
    float result;
    check(clEnqueueReadBuffer(gpu.queue, buffer, CL_FALSE, 0, sizeof result, &result, 0, nullptr, nullptr));
    wait();
    return result;
}

void *measure_in_thread(void *size);

void joins(const Gpu &gpu)
{
    size_t size;
    pthread_t thread;
    pthread_create(&thread, nullptr, measure_in_thread, &size);
    size = 0;
    pthread_join(thread, nullptr);
    make_and_release(gpu, size);
}

void parses(const Gpu &gpu, int count, char **words)
{
    int size = 0;
    const option options[] = {{"small", no_argument, &size, 64}, {"large", no_argument, &size, 4096}, {}};
    getopt_long(count, words, "", options, nullptr);
    make_and_release(gpu, size);
}
