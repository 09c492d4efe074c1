// With no main, a destructor counts where nothing else can do its work first.
#include "harness.h"

struct Backend {
    cl_context context = nullptr;
    ~Backend()
    {
        if (context)
            clReleaseContext(context);
    }
};

struct Scratch {
    cl_mem buffer = nullptr;
    ~Scratch()
    {
        if (buffer)
            clReleaseMemObject(buffer);
    }
};

static Backend backend; // warning: exit-order
static Scratch scratch;
static cl_command_queue queue;

void library_open(cl_device_id device)
{
    backend.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    scratch.buffer = clCreateBuffer(backend.context, 0, 64, NULL, NULL);
    queue = clCreateCommandQueue(backend.context, device, 0, NULL);
}

void library_trim()
{
    if (scratch.buffer)
        clReleaseMemObject(scratch.buffer);
    scratch.buffer = nullptr;
}

__attribute__((destructor)) static void unload() // warning: exit-order
{
    if (queue)
        clReleaseCommandQueue(queue);
}
