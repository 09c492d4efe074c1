// One array behind two buffers that no kernel may write.
#include "harness.h"

void run(const Gpu *gpu, cl_kernel kernel)
{
    static _Alignas(4096) float table[N];
    cl_mem first = new_buffer(gpu, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, table);
    cl_mem second = new_buffer(gpu, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, table);
    check(clSetKernelArg(kernel, 0, sizeof first, &first));
    check(clSetKernelArg(kernel, 1, sizeof second, &second));
    check(LAUNCH(gpu->queue, kernel)); // advice: host-ptr-lifetime
    check(clFinish(gpu->queue));
    clReleaseMemObject(first);
    clReleaseMemObject(second);
}
