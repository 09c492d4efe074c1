// Statuses that nothing reads. Each function is told once, at its most telling call.
#include "harness.h"

void dropped(cl_context context, cl_mem *buffers)
{
    buffers[0] = clCreateBuffer(context, 0, 64, NULL, NULL); // advice: unchecked-status
    buffers[1] = clCreateBuffer(context, 0, 64, NULL, NULL);
}

void never_read(cl_context context, cl_mem *buffers)
{
    cl_int status;
    buffers[0] = clCreateBuffer(context, 0, 64, NULL, NULL);
    buffers[1] = clCreateBuffer(context, 0, 64, NULL, &status); // advice: unchecked-status
}

cl_int overwritten(cl_kernel kernel, cl_mem *buffers)
{
    cl_int status = clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[0]); // advice: unchecked-status
    status = clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[1]);
    return status;
}

void launched(cl_context context, cl_command_queue queue, cl_kernel kernel, cl_mem *buffer)
{
    *buffer = clCreateBuffer(context, 0, 64, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), buffer);
    clEnqueueTask(queue, kernel, 0, NULL, NULL); // advice: unchecked-status
    clEnqueueTask(queue, kernel, 0, NULL, NULL);
}
