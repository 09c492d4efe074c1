// A query that is ready to fail, and a reading of the clock that only begins a span.
#include "harness.h"

#include <time.h>

static cl_ulong end_of(cl_event event)
{
    cl_ulong time;
    cl_int status = clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
    return status == CL_PROFILING_INFO_NOT_AVAILABLE ? 0 : time;
}

void time_the_call(cl_command_queue queue, cl_kernel kernel)
{
    clock_t before = clock();
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    clock_t after = clock();
    long ticks = after - before;
    printf("enqueue: %ld\n", ticks);
    clFinish(queue);
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_kernel kernel = new_kernel(&gpu, "produce", new_buffer(&gpu, 0, NULL), NULL);
    cl_event event;
    clock_t t1 = clock();
    LAUNCH(gpu.queue, kernel);
    clock_t t2 = clock();
    clEnqueueNDRangeKernel(gpu.queue, kernel, 1, NULL, &items, NULL, 0, NULL, &event);
    clFinish(gpu.queue);
    clock_t t3 = clock();
    printf("%ld %ld %lu\n", t3 - t1, t3 - t2, end_of(event));
}
