// A clone and a query use the arguments, as a launch does.
#include "kernels.h"

static const char *source = SOURCE(kernel void stage(global float *out, local float *tile) { tile[0] = out[0]; });

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_mem first = zeroed(&gpu, 0, 64), second = zeroed(&gpu, 0, 64);
    cl_kernel kernel = kernel_of(build(&gpu, source, ""), "stage");
    cl_ulong bytes;
    check(clSetKernelArg(kernel, 1, 4096, NULL));
    check(clGetKernelWorkGroupInfo(kernel, gpu.device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes, NULL));
    check(clSetKernelArg(kernel, 1, 256, NULL));

    SET(kernel, 0, first);
    cl_kernel clone = clCloneKernel(kernel, NULL);
    SET(kernel, 0, second);
    check(LAUNCH(gpu.queue, kernel));
    check(LAUNCH(gpu.queue, clone));
}
