// The host waits for a callback, in ways that do not flush the queue.
#include "harness.h"

#include <semaphore.h>
#include <unistd.h>

static void post(cl_event event, cl_int status, void *done)
{
    sem_post(done);
}

static void set_flag(cl_event event, cl_int status, void *flag)
{
    *(volatile int *)flag = 1;
}

static void call_back_after_marker(const Gpu *gpu, void (*callback)(cl_event, cl_int, void *), void *data)
{
    cl_event event;
    check(clEnqueueMarkerWithWaitList(gpu->queue, 0, NULL, &event));
    check(clSetEventCallback(event, CL_COMPLETE, callback, data));
    clReleaseEvent(event);
}

void on_semaphore(const Gpu *gpu, sem_t *done)
{
    call_back_after_marker(gpu, post, done);
    sem_wait(done); // warning: wait-list
}

void on_flag(const Gpu *gpu)
{
    volatile int done = 0;
    call_back_after_marker(gpu, set_flag, (void *)&done);
    while (!done) // warning: wait-list
        usleep(1000);
}

void flushed(const Gpu *gpu, sem_t *done)
{
    call_back_after_marker(gpu, post, done);
    check(clFlush(gpu->queue));
    sem_wait(done);
}
