// A handle that OpenCL has been given is not null, so a later test of it has one outcome.
#include "harness.h"

void fall_back(Gpu *gpu, cl_command_queue queue)
{
    check(clFinish(queue));
    cl_int status;
    cl_mem buffer = clCreateBuffer(gpu->context, CL_MEM_READ_WRITE, N, NULL, &status);
    check(status);
    if (!queue)
        clReleaseMemObject(buffer);
    clReleaseMemObject(buffer);
}

void release_again(Gpu *gpu, cl_command_queue queue)
{
    check(clFinish(queue));
    cl_int status;
    cl_mem buffer = clCreateBuffer(gpu->context, CL_MEM_READ_WRITE, N, NULL, &status);
    check(status);
    if (queue)
        clReleaseMemObject(buffer);
    clReleaseMemObject(buffer); // error: over-release
}
