// Two threads that take strict turns through a pipe, which the layer does not see, so that they
// collide only on purpose.
#include "scenario.h"

#include <pthread.h>
#include <unistd.h>

typedef struct {
    Gpu *gpu;
    cl_kernel kernel;
    cl_mem buffer;
    pthread_mutex_t *lock; // may be NULL
    int mine, other;       // pipes: to wait for a turn, and to give one
} Worker;

static void pass_turn(const Worker *worker)
{
    if (write(worker->other, "", 1) != 1 || read(worker->mine, &(char){0}, 1) != 1)
        exit(2);
}

static void *work(void *given)
{
    const Worker *worker = given;
    if (read(worker->mine, &(char){0}, 1) != 1)
        exit(2);
    for (int i = 0; i < 3; i++) {
        if (worker->lock)
            pthread_mutex_lock(worker->lock);
        SET(worker->kernel, 0, worker->buffer);
        LAUNCH(worker->gpu->queue, worker->kernel);
        if (worker->lock)
            pthread_mutex_unlock(worker->lock);
        pass_turn(worker);
    }
    return (void *)write(worker->other, "", 1);
}

// Each call is under the lock, but the other thread comes between the two.
static void *collide(void *given)
{
    const Worker *worker = given;
    if (read(worker->mine, &(char){0}, 1) != 1)
        exit(2);
    pthread_mutex_lock(worker->lock);
    clSetKernelArg(worker->kernel, 0, sizeof(cl_mem), &worker->buffer);
    pthread_mutex_unlock(worker->lock);
    pass_turn(worker);
    pthread_mutex_lock(worker->lock);
    clEnqueueTask(worker->gpu->queue, worker->kernel, 0, NULL, NULL);
    pthread_mutex_unlock(worker->lock);
    return (void *)write(worker->other, "", 1);
}

static void run_two(Gpu *gpu, void *(*run)(void *), pthread_mutex_t *lock, int shares)
{
    int pipes[2][2];
    Worker workers[2];
    pthread_t threads[2];
    if (pipe(pipes[0]) || pipe(pipes[1]))
        exit(2);
    for (int i = 0; i < 2; i++) {
        cl_kernel kernel = shares && i ? workers[0].kernel : clCreateKernel(gpu->program, "produce", NULL);
        workers[i] = (Worker){gpu, kernel, new_buffer(gpu, 0, NULL), lock, pipes[i][0], pipes[!i][1]};
    }
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, run, &workers[i]);
    if (write(pipes[0][1], "", 1) != 1)
        exit(2);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    SET(workers[0].kernel, 0, workers[1].buffer);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void with_no_lock(Gpu *gpu)
{
    run_two(gpu, work, NULL, 1);
}

void with_a_lock(Gpu *gpu)
{
    run_two(gpu, work, &lock, 1);
}

void with_a_kernel_each(Gpu *gpu)
{
    run_two(gpu, work, NULL, 0);
}

void with_short_locks(Gpu *gpu)
{
    run_two(gpu, collide, &lock, 1);
}
