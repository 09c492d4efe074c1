// Clocks that pace the program, and one that measures it as well.
#include "harness.h"

#include <time.h>
#include <unistd.h>

void sixty_a_second(cl_command_queue queue, cl_kernel kernel)
{
    struct timespec before, after;
    clock_gettime(CLOCK_MONOTONIC, &before);
    check(LAUNCH(queue, kernel));
    clock_gettime(CLOCK_MONOTONIC, &after);
    long spent = (after.tv_sec - before.tv_sec) * 1000000 + (after.tv_nsec - before.tv_nsec) / 1000;
    if (spent < 16000)
        usleep(16000 - spent);
}

void wait_now_and_then(cl_command_queue queue, cl_kernel kernel)
{
    clock_t before = clock();
    check(LAUNCH(queue, kernel));
    clock_t after = clock();
    if (after - before > CLOCKS_PER_SEC)
        check(clFinish(queue));
}

void rest_as_long(cl_command_queue queue, cl_kernel kernel)
{
    clock_t before = clock();
    check(LAUNCH(queue, kernel));
    usleep(clock() - before);
}

void keep_the_best(cl_command_queue queue, cl_kernel kernel, clock_t *best)
{
    clock_t before = clock();
    check(LAUNCH(queue, kernel));
    clock_t spent = clock() - before; // warning: profiling
    if (spent < *best)
        *best = spent;
}
