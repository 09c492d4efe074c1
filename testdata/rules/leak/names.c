// What runs once is told by a whole word of its name.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

void finite_diff(cl_context context, cl_command_queue queue, float *out)
{
    cl_mem scratch = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, NULL); // warning: leak
    clEnqueueReadBuffer(queue, scratch, CL_TRUE, 0, 64, out, 0, NULL, NULL);
}

void initSolver(cl_context context, cl_command_queue queue, float *out)
{
    cl_mem scratch = clCreateBuffer(context, CL_MEM_READ_WRITE, 64, NULL, NULL); // advice: leak
    clEnqueueReadBuffer(queue, scratch, CL_TRUE, 0, 64, out, 0, NULL, NULL);
}
