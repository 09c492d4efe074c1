// Statuses that are read sooner or later, or that do not matter.
#include "harness.h"

#define TRY(call)                    \
    do {                             \
        cl_int result = (call);      \
        if (result != CL_SUCCESS)    \
            return result;           \
    } while (0)

cl_int gathered(cl_command_queue queue, cl_kernel kernel, cl_mem buffer)
{
    cl_int status = clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    for (cl_uint i = 1; i < 4; i++)
        status |= clSetKernelArg(kernel, i, sizeof i, &i);
    check(status);
    TRY(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    (void)clEnqueueTask(queue, kernel, 0, NULL, NULL);
    clFinish(queue);
    clReleaseMemObject(buffer);
    return CL_SUCCESS;
}

cl_int in_branches(cl_command_queue queue, cl_kernel kernel, int as_task)
{
    cl_int status;
    if (as_task)
        status = clEnqueueTask(queue, kernel, 0, NULL, NULL);
    else
        status = LAUNCH(queue, kernel);
    if (as_task > 1) {
        status |= LAUNCH(queue, kernel);
        goto done;
    }
    check(status);
    status = CL_SUCCESS;
done:
    return status;
}

cl_mem by_result(cl_context context, cl_int *status)
{
    cl_mem buffer = clCreateBuffer(context, 0, 64, NULL, NULL);
    if (!buffer)
        return clCreateBuffer(context, 0, 32, NULL, status);
    return buffer;
}

void left_to_the_launch(cl_kernel kernel, cl_mem in, cl_mem out)
{
    clSetKernelArg(kernel, 0, sizeof in, &in);
    clSetKernelArg(kernel, 1, sizeof out, &out);
}
