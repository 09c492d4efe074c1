// A test for one error code excuses only the finding that predicts that code.
#include "harness.h"

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_kernel first = clCreateKernel(gpu.program, "produce", NULL), second = clCreateKernel(gpu.program, "bump", NULL);
    if (LAUNCH(gpu.queue, first) == CL_INVALID_KERNEL_ARGS)
        puts("refused, as it should be");
    if (LAUNCH(gpu.queue, second) == CL_OUT_OF_RESOURCES) // error: arg-unset
        puts("too large");
    double wide = 1;
    if (clSetKernelArg(first, 1, sizeof wide, &wide) == CL_INVALID_ARG_SIZE) // error: arg-index
        puts("too wide");
    clReleaseKernel(first);
    clReleaseKernel(second);
    gpu_close(&gpu);
}
