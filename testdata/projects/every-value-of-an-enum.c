// Between them, the two branches take every value.
#include "harness.h"

typedef enum { TO_DEVICE, FROM_DEVICE } Direction;

void copy(const Gpu *gpu, Direction direction, cl_mem buffer, void *data)
{
    cl_event event;
    if (direction == TO_DEVICE)
        check(clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, 64, data, 0, NULL, &event));
    else if (direction == FROM_DEVICE)
        check(clEnqueueReadBuffer(gpu->queue, buffer, CL_TRUE, 0, 64, data, 0, NULL, &event));
    check(clWaitForEvents(1, &event));
    clReleaseEvent(event);
}
