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

void build_and_show(cl_program program, cl_device_id device, char *log, size_t size)
{
    cl_int status = clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    if (status != CL_SUCCESS)
        puts("the build failed");
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    if (status != CL_SUCCESS)
        puts(log);
}
