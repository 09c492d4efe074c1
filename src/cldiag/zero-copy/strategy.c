// The ways of getting data to a device and back: the OpenCL calls that each one makes.
#include "cldiag/zero-copy/probe.h"

#include <string.h>

static cl_command_queue queue_of(const Buffer *buffer)
{
    return buffer->probe->session.queue;
}

// Host memory at exactly the buffer's alignment, with `before` bytes ahead of it.
static char *allocate(Buffer *buffer, size_t before)
{
    size_t offset = buffer->alignment % page_size();
    buffer->block = g_aligned_alloc0(1, round_up(offset + before + buffer->size, page_size()), page_size());
    buffer->host = (cl_uint *)((char *)buffer->block + offset + before);
    return (char *)buffer->block + offset;
}

static cl_mem create(Buffer *buffer, cl_mem_flags flags, size_t size, void *host)
{
    cl_int status;
    cl_context context = buffer->probe->session.context;
    cl_mem memory = clCreateBuffer(context, CL_MEM_READ_WRITE | flags, size, host, &status);
    return buffer_called(buffer, "clCreateBuffer", status) ? memory : NULL;
}

static void map_memory(Buffer *buffer, cl_mem memory)
{
    cl_int status;
    buffer->host = clEnqueueMapBuffer(queue_of(buffer), memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                      buffer->size, 0, NULL, NULL, &status);
    buffer_called(buffer, "clEnqueueMapBuffer", status);
}

static void create_allocated(Buffer *buffer)
{
    buffer->memory = create(buffer, CL_MEM_ALLOC_HOST_PTR, buffer->size, NULL);
}

static void create_wrapped(Buffer *buffer)
{
    buffer->memory = create(buffer, CL_MEM_USE_HOST_PTR, buffer->size, allocate(buffer, 0));
}

static void create_sub_buffer(Buffer *buffer)
{
    cl_buffer_region region = {MAX(page_size(), buffer->probe->session.device->origin_bits / 8),
                               buffer->size};
    size_t whole = round_up(region.origin + region.size, page_size());
    buffer->backing = create(buffer, CL_MEM_USE_HOST_PTR, whole, allocate(buffer, region.origin));
    if (!buffer->backing)
        return;
    cl_int status;
    buffer->memory = clCreateSubBuffer(buffer->backing, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    buffer_called(buffer, "clCreateSubBuffer", status);
}

static void create_svm(Buffer *buffer, cl_svm_mem_flags flags)
{
    buffer->svm = clSVMAlloc(buffer->probe->session.context, CL_MEM_READ_WRITE | flags, buffer->size, 0);
    buffer->host = buffer->svm;
    buffer_called(buffer, "clSVMAlloc", buffer->svm ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

static void create_fine(Buffer *buffer)
{
    create_svm(buffer, CL_MEM_SVM_FINE_GRAIN_BUFFER);
}

static void create_coarse(Buffer *buffer)
{
    create_svm(buffer, 0);
}

static void create_plain(Buffer *buffer)
{
    allocate(buffer, 0);
    buffer->memory = create(buffer, 0, buffer->size, NULL);
}

static void create_pinned(Buffer *buffer)
{
    buffer->memory = create(buffer, 0, buffer->size, NULL);
    buffer->backing = create(buffer, CL_MEM_ALLOC_HOST_PTR, buffer->size, NULL);
    if (buffer->backing)
        map_memory(buffer, buffer->backing);
}

// CL_MEM_COPY_HOST_PTR moves data only at creation, so each trip to the device is a new buffer.
static void create_copy(Buffer *buffer)
{
    if (buffer->memory)
        clReleaseMemObject(buffer->memory);
    else
        allocate(buffer, 0);
    buffer->memory = create(buffer, CL_MEM_COPY_HOST_PTR, buffer->size, buffer->host);
}

static void map(Buffer *buffer)
{
    map_memory(buffer, buffer->memory);
}

static void unmap(Buffer *buffer)
{
    buffer_called(buffer, "clEnqueueUnmapMemObject",
                  clEnqueueUnmapMemObject(queue_of(buffer), buffer->memory, buffer->host, 0, NULL, NULL));
}

static void map_svm(Buffer *buffer)
{
    buffer_called(buffer, "clEnqueueSVMMap",
                  clEnqueueSVMMap(queue_of(buffer), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, buffer->svm,
                                  buffer->size, 0, NULL, NULL));
}

static void unmap_svm(Buffer *buffer)
{
    buffer_called(buffer, "clEnqueueSVMUnmap",
                  clEnqueueSVMUnmap(queue_of(buffer), buffer->svm, 0, NULL, NULL));
}

static void read_back(Buffer *buffer)
{
    buffer_called(buffer, "clEnqueueReadBuffer",
                  clEnqueueReadBuffer(queue_of(buffer), buffer->memory, CL_TRUE, 0, buffer->size,
                                      buffer->host, 0, NULL, NULL));
}

static void write_out(Buffer *buffer)
{
    buffer_called(buffer, "clEnqueueWriteBuffer",
                  clEnqueueWriteBuffer(queue_of(buffer), buffer->memory, CL_FALSE, 0, buffer->size,
                                       buffer->host, 0, NULL, NULL));
}

static const char transfers[] = "a read or a write moves the data between two places";

const Strategy strategies[STRATEGY_COUNT] = {
    [STRATEGY_ALLOC_HOST_PTR] = {"alloc-host-ptr", "CL_MEM_ALLOC_HOST_PTR, mapped", NULL, true,
                                 create_allocated, map, unmap},
    [STRATEGY_USE_HOST_PTR] = {"use-host-ptr", "CL_MEM_USE_HOST_PTR on page-aligned memory, mapped", NULL,
                               false, create_wrapped, map, unmap},
    [STRATEGY_MALLOC] = {"malloc", "CL_MEM_USE_HOST_PTR on memory from malloc, mapped", NULL, false,
                         create_wrapped, map, unmap},
    [STRATEGY_SUB_BUFFER] = {"sub-buffer", "a sub-buffer of a use-host-ptr buffer, mapped", NULL, false,
                             create_sub_buffer, map, unmap},
    [STRATEGY_SVM_FINE] = {"svm-fine", "fine-grained shared virtual memory", NULL, false, create_fine,
                           buffer_finish, NULL},
    [STRATEGY_SVM_COARSE] = {"svm-coarse", "coarse-grained shared virtual memory, mapped", NULL, true,
                             create_coarse, map_svm, unmap_svm},
    [STRATEGY_READ_WRITE] = {"read-write", "a plain buffer, written and read", transfers, false, create_plain,
                             read_back, write_out},
    [STRATEGY_PINNED] = {"pinned-read-write", "a plain buffer, written and read from pinned memory",
                         transfers, false, create_pinned, read_back, write_out},
    [STRATEGY_COPY_HOST_PTR] = {"copy-host-ptr", "CL_MEM_COPY_HOST_PTR, read back",
                                "CL_MEM_COPY_HOST_PTR copies the data at creation", false, create_copy,
                                read_back, create_copy},
};

const Strategy *strategy_find(const char *name)
{
    for (const Strategy *strategy = strategies; strategy < strategies + STRATEGY_COUNT; strategy++)
        if (strcmp(strategy->name, name) == 0)
            return strategy;
    return NULL;
}
