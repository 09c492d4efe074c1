// Host pointers with no memory behind them.
#include "harness.h"

void unset(cl_command_queue queue, cl_mem buffer)
{
    float *results;
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 64, results, 0, NULL, NULL)); // error: transfer-size
}

void freed(cl_command_queue queue, cl_mem buffer)
{
    float *data = calloc(16, sizeof *data);
    check(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 64, data, 0, NULL, NULL));
    free(data);
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 64, data, 0, NULL, NULL)); // error: transfer-size
}
