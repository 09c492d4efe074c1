// Each thread looks the kernel up under a lock, and then uses it without.
#include "harness.h"

#include <pthread.h>

static Gpu gpu;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static cl_kernel cached_kernel(void)
{
    static cl_kernel kernel;
    pthread_mutex_lock(&lock);
    if (!kernel)
        kernel = clCreateKernel(gpu.program, "produce", NULL);
    pthread_mutex_unlock(&lock);
    return kernel;
}

static void *work(void *buffer)
{
    cl_kernel kernel = cached_kernel();
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), buffer)); // warning: shared-kernel
    check(LAUNCH(gpu.queue, kernel));
    return NULL;
}

int main(void)
{
    gpu_open(&gpu);
    cl_mem buffers[2] = {new_buffer(&gpu, 0, NULL), new_buffer(&gpu, 0, NULL)};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, &buffers[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    check(clFinish(gpu.queue));
}
