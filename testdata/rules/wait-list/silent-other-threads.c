// A callback, a thread or another entry point may complete a user event.
#include "harness.h"

#include <pthread.h>

static cl_event gate;

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *data)
{
    clSetUserEventStatus(gate, CL_COMPLETE);
}

static void *open_later(void *unused)
{
    open_gate(NULL, 0, NULL);
    return NULL;
}

static cl_event librarys_gate;

void library_wait(cl_context context)
{
    librarys_gate = clCreateUserEvent(context, NULL);
    clWaitForEvents(1, &librarys_gate);
    clReleaseEvent(librarys_gate);
}

void library_wake(void)
{
    clSetUserEventStatus(librarys_gate, CL_COMPLETE);
}

int main(int argc, char **argv)
{
    Gpu gpu;
    gpu_open(&gpu);
    if (argc > 1) {
        pthread_t thread;
        pthread_create(&thread, NULL, open_later, NULL);
        gate = clCreateUserEvent(gpu.context, NULL);
        clWaitForEvents(1, &gate);
    } else {
        cl_event marker;
        gate = clCreateUserEvent(gpu.context, NULL);
        clEnqueueMarkerWithWaitList(gpu.queue, 0, NULL, &marker);
        clSetEventCallback(marker, CL_COMPLETE, open_gate, NULL);
        clFlush(gpu.queue);
        clWaitForEvents(1, &gate);
        clReleaseEvent(marker);
    }
    clReleaseEvent(gate);
    gpu_close(&gpu);
}
