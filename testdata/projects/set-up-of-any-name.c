// It enqueues, and no word in its name says that it runs once. But it makes the context.
#include "probe.h"

static cl_context context;
static cl_mem volume;

void backend_specifics(cl_command_queue queue)
{
    context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
    volume = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, NULL);
    check(clEnqueueFillBuffer(queue, volume, "", 1, 0, 64, 0, NULL, NULL));
}

void backend_release(void)
{
    clReleaseMemObject(volume);
    clReleaseContext(context);
}
