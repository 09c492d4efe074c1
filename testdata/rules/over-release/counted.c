// Releases that follow a count: the driver's, or the program's own.
#include "harness.h"

static cl_uint count_of(cl_mem buffer)
{
    cl_uint count;
    check(clGetMemObjectInfo(buffer, CL_MEM_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

void drain(cl_mem buffer)
{
    cl_uint count;
    do {
        count = count_of(buffer);
        clReleaseMemObject(buffer);
    } while (count > 1);
}

void as_many_as_there_are(const Gpu *gpu)
{
    cl_mem first = new_buffer(gpu, 0, NULL), second = new_buffer(gpu, 0, NULL);
    clRetainMemObject(first);
    for (cl_uint count = count_of(first); count > 0; count--)
        clReleaseMemObject(first);
    drain(second);
}

typedef struct {
    cl_mem buffer;
    int users;
} Shared;

void drop_two(Shared *shared)
{
    clReleaseMemObject(shared->buffer);
    if (shared->users > 1)
        clReleaseMemObject(shared->buffer);
}
