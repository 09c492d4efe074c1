// A handle with one reference for each of its users, which the program counts itself.
#include "harness.h"

typedef struct {
    cl_mem buffer;
    int held;
} Shared;

static void drop(Shared *shared)
{
    clReleaseMemObject(shared->buffer);
    shared->held--;
}

void hand_over(cl_command_queue queue, Shared *shared, float *first)
{
    drop(shared);
    if (shared->held > 0)
        check(clEnqueueReadBuffer(queue, shared->buffer, CL_TRUE, 0, sizeof *first, first, 0, NULL, NULL));
}

void leave(cl_command_queue queue, int *ref_count)
{
    clReleaseCommandQueue(queue);
    *ref_count -= 1;
    if (*ref_count)
        check(clFinish(queue));
}
