// Programs that end badly, or that look closely at their surroundings.
#include "scenario.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void describe_queue(const Gpu *gpu, cl_command_queue queue)
{
    cl_command_queue_properties flags;
    cl_queue_properties list[8] = {0};
    size_t size = 99;
    cl_uint references;
    cl_ulong time;
    cl_event event;
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL);
    cl_int status = clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size);
    printf("flags %d, list %d of %zu bytes: %d %d\n", (int)flags, status, size, (int)list[0], (int)list[1]);

    cl_mem buffer = filled_buffer(gpu);
    clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, data, 0, NULL, &event);
    clFinish(queue);
    usleep(100000); // the driver's own threads let go of the event
    clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof references, &references, NULL);
    status = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
    printf("event: %u references, times %d\n", references, status);
    clReleaseEvent(event);
    clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof references, &references, NULL);
    printf("queue: %u references\n", references);
}

void looks_around(Gpu *gpu)
{
    describe_queue(gpu, gpu->queue);
    describe_queue(gpu, new_queue(gpu, CL_QUEUE_PROFILING_ENABLE));
    describe_queue(gpu, clCreateCommandQueueWithProperties(gpu->context, gpu->device, NULL, NULL));
    describe_queue(gpu, clCreateCommandQueueWithProperties(gpu->context, gpu->device,
                                                           (cl_queue_properties[]){CL_QUEUE_PROPERTIES, 0, 0}, NULL));
    errno = EDOM;
    cl_int status = clGetPlatformIDs(0, NULL, NULL);
    printf("status %d, errno %d, descriptor %d\n", status, errno, open("/dev/null", O_RDONLY));
    // The driver refuses these before it follows their pointers.
    printf("%d\n", clSetKernelArg(NULL, 0, 8, (void *)4096));
    printf("%d\n", clEnqueueNDRangeKernel(NULL, NULL, 3, (void *)8, (void *)-1, (void *)4096, 1 << 30, (void *)16, NULL));
    printf("%d\n", clBuildProgram(NULL, 0, NULL, (void *)4096, NULL, NULL));
}

void secret(Gpu *gpu)
{
    strcpy((char *)data, "attack at dawn");
    cl_mem buffer = filled_buffer(gpu);
    clEnqueueWriteBuffer(gpu->queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL);
    clEnqueueFillBuffer(gpu->queue, buffer, data, 16, 0, 16, 0, NULL, NULL);
    clSetKernelArg(kernel_of(gpu, "kernel void k(char16 text) {}"), 0, 16, data);
}

static void make_mistakes(int count)
{
    for (int i = 0; i < count; i++)
        clFlush(NULL);
}

void many_mistakes(Gpu *gpu)
{
    make_mistakes(200000);
}

void leaves_at_once(Gpu *gpu)
{
    make_mistakes(3);
    _exit(0);
}

void is_killed(Gpu *gpu)
{
    make_mistakes(3);
    raise(SIGKILL);
}

void forks(Gpu *gpu)
{
    for (int i = 0; i < 4; i++)
        if (fork() == 0) {
            make_mistakes(5000);
            _exit(0);
        }
    make_mistakes(5000);
    while (wait(NULL) > 0)
        continue;
}

void closes_descriptors_and_moves(Gpu *gpu)
{
    for (int descriptor = 3; descriptor < 256; descriptor++)
        close(descriptor);
    chdir("/");
    make_mistakes(200000);
}

void limits_its_files(Gpu *gpu)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 18, 1 << 18});
    make_mistakes(200000);
    puts("finished");
}

void suppressed(Gpu *gpu)
{
    clFinish(NULL); // cllint-disable-line unchecked-status
}

static _Atomic int is_done;

static void *keep_asking(void *queue)
{
    do
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &(cl_context){0}, NULL);
    while (!is_done);
    return NULL;
}

void forks_among_threads(Gpu *gpu)
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], NULL, keep_asking, gpu->queue);
    for (int i = 0; i < 60; i++)
        if (fork() == 0) {
            alarm(20);
            is_done = 1;
            _exit(keep_asking(gpu->queue) != NULL);
        }
    is_done = 1;
    int hung = 0;
    for (int status; wait(&status) > 0;)
        hung += WIFSIGNALED(status);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], NULL);
    printf("%d hung\n", hung);
}

static void *call_while_cancelled(void *unused)
{
    pthread_cancel(pthread_self());
    for (int i = 0; i < 100000; i++)
        clGetPlatformIDs(0, NULL, &(cl_uint){0});
    return "finished";
}

void cancels_a_thread(Gpu *gpu)
{
    pthread_t thread;
    void *result;
    alarm(60);
    pthread_create(&thread, NULL, call_while_cancelled, NULL);
    pthread_join(thread, &result);
    puts(result == PTHREAD_CANCELED ? "cancelled" : result);
}

// The driver refuses the index before it follows the pointer.
void passes_memory_that_has_gone(Gpu *gpu)
{
    cl_kernel kernel = kernel_of(gpu, "kernel void k(long n) {}");
    char *mapped = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *large = calloc(64 << 20, 1), *small = aligned_alloc(4096, 4096), *all[] = {mapped, large + 8192, small};
    for (int i = 0; i < 3; i++)
        clSetKernelArg(kernel, 0, 8, all[i]);
    munmap(mapped, 4096);
    free(large);
    mprotect(small, 4096, PROT_NONE);
    for (int i = 0; i < 3; i++)
        printf("%d ", clSetKernelArg(kernel, 9, 8, all[i]));
    mprotect(small, 4096, PROT_READ | PROT_WRITE);
}

void leaves_a_child(Gpu *gpu)
{
    int ends[2];
    pipe(ends);
    if (fork() == 0) {
        clFlush(gpu->queue);
        printf("%d\n", getpid());
        fclose(stdout), fclose(stderr), close(ends[1]);
        sleep(60);
        _exit(0);
    }
    close(ends[1]);
    read(ends[0], &(char){0}, 1);
}
