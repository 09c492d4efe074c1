// Teams in which each thread has its own kernel, or takes its turn.
#include "harness.h"

int omp_get_thread_num(void);

static void produce(const Gpu *gpu, cl_kernel kernel, cl_mem buffer)
{
    check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    check(LAUNCH(gpu->queue, kernel));
}

void in_turn(const Gpu *gpu, cl_kernel kernel, const cl_mem *buffers, int count)
{
#pragma omp parallel for
    for (int i = 0; i < count; i++) {
#pragma omp critical
        produce(gpu, kernel, buffers[i]);
    }
    produce(gpu, kernel, buffers[0]);
}

void one_each(const Gpu *gpu, const cl_kernel *kernels, const cl_mem *buffers, int count)
{
#pragma omp parallel
    {
        cl_kernel own = clCreateKernel(gpu->program, "produce", NULL), numbered = kernels[omp_get_thread_num()];
#pragma omp for
        for (int i = 0; i < count; i++) {
            produce(gpu, own, buffers[i]);
            produce(gpu, numbered, buffers[i]);
        }
        clReleaseKernel(own);
    }
#pragma omp parallel for
    for (int i = 0; i < count; i++)
        produce(gpu, kernels[i], buffers[i]);
}

void one_drives(const Gpu *gpu, cl_mem buffer)
{
    cl_kernel kernel = clCreateKernel(gpu->program, "produce", NULL);
#pragma omp parallel
    {
        if (omp_get_thread_num() == 0)
            produce(gpu, kernel, buffer);
    }
#pragma omp parallel
    {
#pragma omp single
        produce(gpu, kernel, buffer);
    }
    clReleaseKernel(kernel);
}

void numbered_only_with_openmp(const Gpu *gpu, const cl_kernel *kernels, const cl_mem *buffers, int count)
{
#pragma omp parallel for
    for (int i = 0; i < count; i++) {
        int thread = 0;
#ifdef _OPENMP
        thread = omp_get_thread_num();
#endif
        produce(gpu, kernels[thread], buffers[i]);
    }
}
