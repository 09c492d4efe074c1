// Locks that do not reach from the first argument to the launch.
#include "kernels.h"

#include <pthread.h>

static Gpu gpu;
static cl_kernel kernel, spare[2];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int next, spares;

static void *guards_a_counter(void *buffers)
{
    for (;;) {
        pthread_mutex_lock(&mutex);
        int job = next++;
        pthread_mutex_unlock(&mutex);
        if (job >= 100)
            return NULL;
        SET(kernel, 0, ((cl_mem *)buffers)[job]); // warning: shared-kernel
        check(LAUNCH(gpu.queue, kernel));
    }
}

static void *locks_twice(void *buffer)
{
    pthread_mutex_lock(&mutex);
    SET(kernel, 0, *(cl_mem *)buffer);
    pthread_mutex_unlock(&mutex);
    pthread_mutex_lock(&mutex);
    check(LAUNCH(gpu.queue, kernel)); // warning: shared-kernel
    pthread_mutex_unlock(&mutex);
    return NULL;
}

static void *borrows(void *buffer)
{
    pthread_mutex_lock(&mutex);
    cl_kernel mine = spare[--spares];
    pthread_mutex_unlock(&mutex);
    SET(mine, 0, *(cl_mem *)buffer);
    check(LAUNCH(gpu.queue, mine));
    pthread_mutex_lock(&mutex);
    spare[spares++] = mine;
    pthread_mutex_unlock(&mutex);
    return NULL;
}

static void run_two(void *(*work)(void *), cl_mem *buffers)
{
    pthread_t threads[2];
    kernel = spare[0] = kernel_of(gpu.program, "produce");
    spares = 1;
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, work, &buffers[i]);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    clReleaseKernel(kernel);
}

void run_all(cl_mem *buffers)
{
    gpu_open(&gpu);
    run_two(guards_a_counter, buffers);
    run_two(locks_twice, buffers);
    run_two(borrows, buffers);
}
