// What names no context gets the bindings' default one.
#include "harness.hpp"

static void default_context(Gpu &gpu)
{
    cl::Buffer buffer(CL_MEM_READ_WRITE, BYTES);
    gpu.queue.enqueueFillBuffer(buffer, 0.0f, 0, BYTES); // error: context-mismatch
}

static void default_queue(Gpu &gpu)
{
    std::vector<float> data(N);
    cl::Buffer buffer(gpu.context, CL_MEM_READ_WRITE, BYTES);
    cl::copy(data.begin(), data.end(), buffer); // error: context-mismatch
}

static void another_device(Gpu &gpu)
{
    std::vector<cl::Device> devices;
    cl::Platform::get().getDevices(CL_DEVICE_TYPE_ALL, &devices);
    cl::Context context(devices[0]);
    cl::CommandQueue queue(context, devices[1]); // error: context-mismatch, warning: device-search
}

int main()
{
    Gpu gpu;
    default_context(gpu);
    default_queue(gpu);
    another_device(gpu);
}
