// A kernel that was not rewritten runs on copies of its buffers, each between two zones of a known pattern.
// The launch is waited for, so that nothing can see a buffer before its copy has come back.
#include "sanitizer/runtime/runtime.h"

enum { ZONE_SIZE = 4096, PATTERN = 0xa5 };

typedef struct {
    cl_mem original, padded, inner;
    size_t size;
    CallMark made;
    cl_uint argument; // the first that it is given for
} Guarded;

// Kernels of an accelerator may wait for each other, and any kernel for the host, through SVM or a user
// event.
static bool may_wait(const Enqueue *call, cl_context *context)
{
    cl_device_id device = NULL;
    cl_device_type type = 0;
    below->clGetCommandQueueInfo(call->queue, CL_QUEUE_CONTEXT, sizeof *context, context, NULL);
    below->clGetCommandQueueInfo(call->queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    return device && below->clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL) == CL_SUCCESS &&
           type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU) && !has_user_events && !has_unseen_arguments &&
           !svm_blocks;
}

// Two parts of one buffer may overlap, and their copies would not.
static bool shares_memory(const Kernel *kernel, Memory *memory)
{
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        Memory *other = find_tracked(TRACKED_MEMORY, argument_pointer(&kernel->arguments[i]));
        if (other && other != memory && memory_root(other) == memory_root(memory))
            return true;
    }
    return false;
}

static size_t list_buffers(const Kernel *kernel, Guarded *list)
{
    size_t count = 0;
    sanitizer_lock();
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        cl_mem handle = argument_pointer(&kernel->arguments[i]);
        Memory *memory = find_tracked(TRACKED_MEMORY, handle);
        bool is_new = memory && memory->is_buffer && !shares_memory(kernel, memory);
        for (size_t j = 0; j < count; j++)
            is_new &= list[j].original != handle;
        if (is_new)
            list[count++] = (Guarded){handle, .size = memory->size, .made = memory->made, .argument = i};
    }
    sanitizer_unlock();
    return count;
}

static bool copy_in(cl_context context, cl_command_queue queue, Guarded *buffer)
{
    char zone[ZONE_SIZE];
    memset(zone, PATTERN, sizeof zone);
    buffer->padded =
        below->clCreateBuffer(context, CL_MEM_READ_WRITE, buffer->size + 2 * ZONE_SIZE, NULL, NULL);
    if (buffer->padded)
        buffer->inner = below->clCreateSubBuffer(buffer->padded, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                                 &(cl_buffer_region){ZONE_SIZE, buffer->size}, NULL);
    return buffer->inner &&
           !below->clEnqueueWriteBuffer(queue, buffer->padded, CL_TRUE, 0, ZONE_SIZE, zone, 0, NULL, NULL) &&
           !below->clEnqueueWriteBuffer(queue, buffer->padded, CL_TRUE, ZONE_SIZE + buffer->size, ZONE_SIZE,
                                        zone, 0, NULL, NULL) &&
           !below->clEnqueueCopyBuffer(queue, buffer->original, buffer->padded, 0, ZONE_SIZE, buffer->size, 0,
                                       NULL, NULL);
}

static void inspect_zone(const Enqueue *call, const Kernel *kernel, const Guarded *buffer, int64_t offset)
{
    unsigned char zone[ZONE_SIZE];
    if (below->clEnqueueReadBuffer(call->queue, buffer->padded, CL_TRUE, ZONE_SIZE + offset, ZONE_SIZE, zone,
                                   0, NULL, NULL))
        return;
    size_t begin = 0, end = ZONE_SIZE;
    while (begin < end && zone[begin] == PATTERN)
        begin++;
    while (begin < end && zone[end - 1] == PATTERN)
        end--;
    if (begin == end)
        return;
    FaultObject object = {OBJECT_POINTER,       MEMORY_GLOBAL, "", {""},
                          buffer->argument + 1, buffer->size,  1,  buffer->made};
    sanitizer_lock();
    host.on_fault(&(Fault){FAULT_GUARD_ZONE, kernel->name, host.mark_call(), .source = "", .count = 1,
                           .access = {{""}, SITE_WRITE, end - begin}, .other = {{""}}, .object = object,
                           .offset = offset + begin});
    sanitizer_unlock();
}

static void point_arguments(const Enqueue *call, const Kernel *kernel, const Guarded *buffer, cl_mem to)
{
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        if (argument_pointer(&kernel->arguments[i]) == buffer->original)
            below->clSetKernelArg(call->kernel, i, sizeof to, &to);
}

static cl_int run_on_copies(const Enqueue *call, const Kernel *kernel, const Guarded *buffers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        point_arguments(call, kernel, &buffers[i], buffers[i].inner);
    cl_int status = enqueue_kernel(call);
    below->clFinish(call->queue);
    for (const Guarded *buffer = buffers; buffer < buffers + count; buffer++) {
        point_arguments(call, kernel, buffer, buffer->original);
        if (status != CL_SUCCESS)
            continue;
        below->clEnqueueCopyBuffer(call->queue, buffer->padded, buffer->original, ZONE_SIZE, 0, buffer->size,
                                   0, NULL, NULL);
        inspect_zone(call, kernel, buffer, (int64_t)buffer->size);
        inspect_zone(call, kernel, buffer, -ZONE_SIZE);
    }
    below->clFinish(call->queue);
    return status;
}

bool launch_with_guard_zones(const Enqueue *call, Kernel *kernel, cl_int *status)
{
    cl_context context = NULL;
    Guarded *buffers = allocate(kernel->argument_count * sizeof *buffers);
    size_t count = may_wait(call, &context) ? list_buffers(kernel, buffers) : 0;
    bool is_ready =
        count > 0 &&
        (!call->wait_count || below->clWaitForEvents(call->wait_count, call->wait_list) == CL_SUCCESS) &&
        below->clFinish(call->queue) == CL_SUCCESS;
    for (size_t i = 0; i < count && is_ready; i++)
        is_ready = copy_in(context, call->queue, &buffers[i]);
    if ((is_ready = is_ready && below->clFinish(call->queue) == CL_SUCCESS))
        *status = run_on_copies(call, kernel, buffers, count);
    for (size_t i = 0; i < count; i++) {
        if (buffers[i].inner)
            below->clReleaseMemObject(buffers[i].inner);
        if (buffers[i].padded)
            below->clReleaseMemObject(buffers[i].padded);
    }
    free(buffers);
    return is_ready;
}
