// Results that speak of errors and failures, printed after a call that succeeded.
#include "harness.h"

void summarise(cl_command_queue queue, double error, int failures)
{
    cl_int status = clFlush(queue);
    if (status == CL_SUCCESS)
        printf("largest error: %g\n", error);
    status = clFinish(queue);
    if (status == CL_SUCCESS)
        printf("%d cases failed\n", failures);
}
