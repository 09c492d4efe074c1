// Destructors with nothing left to do, objects that never die, and work that stays on the device.
#include "harness.h"

struct Holder {
    cl_mem buffer = nullptr;
    void clear()
    {
        if (buffer)
            clReleaseMemObject(buffer);
        buffer = nullptr;
    }
    ~Holder() { clear(); }
};

static Holder cleared;
static Holder &immortal = *new Holder;
static float data[N];

int main()
{
    Gpu gpu;
    gpu_open(&gpu);
    cleared.buffer = new_buffer(&gpu, 0, NULL);
    immortal.buffer = new_buffer(&gpu, 0, NULL);
    check(clEnqueueWriteBuffer(gpu.queue, cleared.buffer, CL_FALSE, 0, 4, data, 0, NULL, NULL));
    check(clFinish(gpu.queue));
    cl_kernel kernel = new_kernel(&gpu, "produce", cleared.buffer, NULL);
    check(LAUNCH(gpu.queue, kernel));
    clReleaseKernel(kernel);
    cleared.clear();
    gpu_close(&gpu);
}
