// A team of threads, and the passes of a loop that they share out.
#include "harness.h"

void by_loop(const Gpu *gpu, cl_kernel kernel, const cl_mem *buffers, int count)
{
#ifdef _OPENMP
#pragma omp parallel for \
    schedule(dynamic)
#endif
    for (int i = 0; i < count; i++) {
        check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[i])); // warning: shared-kernel
        check(LAUNCH(gpu->queue, kernel));
    }
}

void by_team(const Gpu *gpu, cl_kernel kernel)
{
#pragma omp parallel
    {
        cl_mem own = new_buffer(gpu, 0, NULL);
        check(clSetKernelArg(kernel, 0, sizeof own, &own)); // warning: shared-kernel
        check(LAUNCH(gpu->queue, kernel));
        clReleaseMemObject(own);
    }
}
