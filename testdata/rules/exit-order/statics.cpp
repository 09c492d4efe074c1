// Clean-up that is left to the end of the process.
#include "harness.h"

#include <memory>

struct Holder {
    cl_mem buffer = nullptr;
    ~Holder()
    {
        if (buffer)
            clReleaseMemObject(buffer);
    }
};

static Gpu gpu;
static Holder input;                   // warning: exit-order
static std::unique_ptr<Holder> output; // warning: exit-order

static void close_gpu()
{
    gpu_close(&gpu);
}

int main()
{
    atexit(close_gpu); // warning: exit-order
    gpu_open(&gpu);
    static Holder late; // advice: exit-order
    late.buffer = new_buffer(&gpu, 0, NULL);
    input.buffer = new_buffer(&gpu, 0, NULL);
    output = std::make_unique<Holder>();
    output->buffer = new_buffer(&gpu, 0, NULL);
}
