#include "harness.h"

cl_int set_all(cl_kernel kernel, cl_mem buffer);

cl_int lost(cl_command_queue queue, cl_kernel kernel, cl_mem buffer)
{
    cl_int status = set_all(kernel, buffer); // advice: unchecked-status
    status = clEnqueueTask(queue, kernel, 0, NULL, NULL);
    return status;
}

cl_int left_to_the_wrapper(cl_command_queue queue, cl_kernel kernel, cl_mem buffer)
{
    set_all(kernel, buffer);
    cl_int status = set_all(kernel, buffer);
    status |= clEnqueueTask(queue, kernel, 0, NULL, NULL);
    return status;
}
