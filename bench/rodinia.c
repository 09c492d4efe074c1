// Linked into each of Rodinia's programs with --wrap. In place of the program's output, it prints a hash of
// each buffer that is read back or, with TIME_KERNELS set, the name and the seconds of each launch. Where it
// is "cpu", those are processor seconds.
// NOLINTBEGIN(bugprone-reserved-identifier,clang-diagnostic-unused-parameter): the linker sets the names
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

__typeof__(clEnqueueReadBuffer) __real_clEnqueueReadBuffer, __wrap_clEnqueueReadBuffer;
__typeof__(clEnqueueMapBuffer) __real_clEnqueueMapBuffer, __wrap_clEnqueueMapBuffer;
__typeof__(clEnqueueNDRangeKernel) __real_clEnqueueNDRangeKernel, __wrap_clEnqueueNDRangeKernel;
__typeof__(time) __wrap_time;

static FILE *output;
static int launches;

__attribute__((constructor)) static void take_output(void)
{
    int copy = dup(STDOUT_FILENO);
    if (copy < 0 || !(output = fdopen(copy, "w")) || !freopen("/dev/null", "w", stdout))
        abort();
}

// The programs seed their data with it.
time_t __wrap_time(time_t *now)
{
    return now ? *now = 1 : 1;
}

static void print_hash(const unsigned char *bytes, size_t size)
{
    if (getenv("TIME_KERNELS"))
        return;
    unsigned hash = 0;
    for (size_t i = 0; bytes && i < size; i++)
        hash = (hash ^ bytes[i]) * 16777619;
    fprintf(output, "%zu bytes: %08x\n", size, hash);
}

cl_int __wrap_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                                  size_t size, void *to, cl_uint count, const cl_event *waits,
                                  cl_event *event)
{
    cl_int status = __real_clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, size, to, count, waits, event);
    print_hash(status == CL_SUCCESS ? to : NULL, size);
    return status;
}

void *__wrap_clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                                size_t offset, size_t size, cl_uint count, const cl_event *waits,
                                cl_event *event, cl_int *status)
{
    void *bytes =
        __real_clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, offset, size, count, waits, event, status);
    if (launches) // before that, a map only gets pinned memory, which holds anything
        print_hash(bytes, size);
    return bytes;
}

static double seconds_when_idle(cl_command_queue queue, const char *device)
{
    struct timespec now;
    clFinish(queue);
    clock_gettime(strcmp(device, "cpu") == 0 ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                     const size_t *offset, const size_t *global, const size_t *local,
                                     cl_uint count, const cl_event *waits, cl_event *event)
{
    // Each launch is made twice, as the first may build the kernel or move its buffers.
    double start = 0;
    launches++;
    const char *device = getenv("TIME_KERNELS");
    if (device) {
        __real_clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, waits, NULL);
        start = seconds_when_idle(queue, device);
    }
    cl_int status =
        __real_clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, count, waits, event);
    char name[100];
    if (device && clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL) == CL_SUCCESS)
        fprintf(output, "%s %.9f\n", name, seconds_when_idle(queue, device) - start);
    return status;
}
// NOLINTEND(bugprone-reserved-identifier,clang-diagnostic-unused-parameter)
