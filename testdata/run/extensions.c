// Programs that use extension functions. Each mistake is marked with the rule that finds it.
#include "scenario.h"

#include <CL/cl_ext.h>

// The headers of some releases lack these prototypes. No call here has more than 12 words.
typedef intptr_t Extension();

static Extension *fetch(const Gpu *gpu, const char *name)
{
    cl_platform_id platform;
    clGetDeviceInfo(gpu->device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    Extension *function = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!function) {
        printf("no %s\n", name);
        exit(0);
    }
    return function;
}

#define CALL(name, ...) fetch(gpu, #name)(__VA_ARGS__)
#define DOUBLE "kernel void k(global float *v, global float *w) { w[get_global_id(0)] = 2 * v[get_global_id(0)]; }"

void unified_memory(Gpu *gpu)
{
    cl_kernel kernel = kernel_of(gpu, DOUBLE);
    float *shared = (float *)CALL(clSharedMemAllocINTEL, gpu->context, NULL, NULL, sizeof data, 0, NULL);
    float *device = (float *)CALL(clDeviceMemAllocINTEL, gpu->context, gpu->device, NULL, sizeof data, 0, NULL);
    shared[0] = 1;
    CALL(clSetKernelArgMemPointerINTEL, kernel, 0, shared);
    LAUNCH_IN_GROUPS(gpu->queue, kernel, N, 64); // arg-unset
    CALL(clSetKernelArgMemPointerINTEL, kernel, 1, device);
    check(LAUNCH_IN_GROUPS(gpu->queue, kernel, N, 64));
    check(CALL(clEnqueueMemcpyINTEL, gpu->queue, CL_FALSE, shared, device, sizeof data, 0, NULL, NULL));
    check(CALL(clMemBlockingFreeINTEL, gpu->context, device));
    clFinish(gpu->queue);
    check(CALL(clMemFreeINTEL, gpu->context, shared));
}

void command_buffer(Gpu *gpu)
{
    cl_kernel kernel = kernel_of(gpu, DOUBLE);
    cl_mem in = new_buffer(gpu, 0, NULL), out = new_buffer(gpu, 0, NULL), other = new_buffer(gpu, 0, NULL);
    void *commands = (void *)CALL(clCreateCommandBufferKHR, 1, &gpu->queue, NULL, NULL);
    SET(kernel, 0, in);
    SET(kernel, 1, out);
    check(CALL(clCommandNDRangeKernelKHR, commands, NULL, NULL, kernel, 1, NULL, &(size_t){N}, NULL, 0, NULL, NULL, NULL));
    check(CALL(clFinalizeCommandBufferKHR, commands));
    clEnqueueWriteBuffer(gpu->queue, in, CL_FALSE, 0, sizeof data, data, 0, NULL, NULL);
    cl_event done;
    check(CALL(clEnqueueCommandBufferKHR, 0, NULL, commands, 0, NULL, &done));
    clWaitForEvents(1, &done);
    clReleaseEvent(done);
    READ(gpu->queue, out);

    out = new_buffer(gpu, 0, NULL);
    SET(kernel, 0, other);
    SET(kernel, 1, out);
    LAUNCH_IN_GROUPS(gpu->queue, kernel, N, 64); // uninitialized-buffer
    READ(gpu->queue, out);
    commands = (void *)CALL(clCreateCommandBufferKHR, 1, &gpu->queue, NULL, NULL);
    CALL(clCommandNDRangeKernelKHR, commands, NULL, NULL, kernel, 1, NULL, &(size_t){2 * N}, NULL, 0, NULL, NULL, NULL); // launch-overrun
}

// The driver gives the new queues the addresses of the old ones. Its own table stands in for an unknown extension.
void new_queues(Gpu *gpu)
{
    cl_command_queue queues[8];
    for (int i = 0; i < 8; i++)
        queues[i] = new_queue(gpu, 0);
    for (int i = 0; i < 8; i++)
        clReleaseCommandQueue(queues[i]);
    CALL(clCreatePerfCountersCommandQueueINTEL, NULL, NULL, (size_t)0, 0, NULL); // tells the check of such queues
    cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    for (int i = 0; i < 8; i++) {
        queues[i] = (void *)(i % 2 ? CALL(clCreateCommandQueueWithPropertiesKHR, gpu->context, gpu->device, profiling, NULL)
                                   : (*(Extension ***)gpu->context)[9](gpu->context, gpu->device, profiling[1], NULL));
        cl_event event;
        check(clEnqueueMarkerWithWaitList(queues[i], 0, NULL, &event));
        clFinish(queues[i]);
        check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(cl_ulong), &(cl_ulong){0}, NULL));
        clReleaseEvent(event);
    }
    for (int i = 0; i < 8; i++)
        clReleaseCommandQueue(queues[i]);
}

void fetches_one_with_no_row(Gpu *gpu)
{
    fetch(gpu, "clEnqueueVerifyMemoryINTEL");
}

void calls_one_with_no_row(Gpu *gpu)
{
    printf("%d\n", (cl_int)CALL(clEnqueueVerifyMemoryINTEL, gpu->queue, NULL, NULL, (size_t)0, 0));
}
