// Follows buffers, images and SVM blocks: where each was made, and which of its bytes have been written. The
// flags for those are on the device, where kernels set them. What the host writes is added before a launch.
#include "sanitizer/runtime/runtime.h"

enum { MAX_RANGES = 4096 }; // more are joined, with the bytes between them

Memory *svm_blocks;
uint64_t flag_bytes;

#define WAIT_LIST cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define WAIT_ARGUMENTS wait_count, wait_list, event

Memory *svm_block_at(const void *address)
{
    Memory *block = svm_blocks;
    while (block && (uintptr_t)address - (uintptr_t)block->tracked.handle >= block->size)
        block = block->next_svm;
    return block;
}

Memory *memory_root(Memory *memory)
{
    return memory && memory->parent ? find_tracked(TRACKED_MEMORY, memory->parent) : memory;
}

void memory_all_written(Memory *memory)
{
    Memory *root = memory_root(memory);
    if (!root)
        return;
    if (root->flags) {
        below->clReleaseMemObject(root->flags);
        flag_bytes -= root->size;
    }
    if (root->flags_ready)
        below->clReleaseEvent(root->flags_ready);
    free(root->written);
    root->may_be_unwritten = false;
    root->written = NULL;
    root->written_count = 0;
    root->flags = NULL;
    root->flags_ready = NULL;
}

static void add_written(Memory *memory, size_t offset, size_t size)
{
    Memory *root = memory_root(memory);
    if (!root || !root->may_be_unwritten || offset >= memory->size)
        return;
    size = size < memory->size - offset ? size : memory->size - offset;
    Range range = {memory->origin + offset, memory->origin + offset + size};
    while (root->written_count > 0) {
        Range last = root->written[root->written_count - 1];
        if (root->written_count < MAX_RANGES && (range.begin > last.end || last.begin > range.end))
            break;
        range = (Range){range.begin < last.begin ? range.begin : last.begin,
                        range.end > last.end ? range.end : last.end};
        root->written_count--;
    }
    Range *longer = range.end - range.begin < root->size
                        ? realloc(root->written, (root->written_count + 1) * sizeof range)
                        : NULL;
    if (!longer) {
        memory_all_written(root);
        return;
    }
    root->written = longer;
    root->written[root->written_count++] = range;
}

static cl_int wrote(cl_int status, cl_mem buffer, size_t offset, size_t size)
{
    sanitizer_lock();
    if (status == CL_SUCCESS)
        add_written(find_tracked(TRACKED_MEMORY, buffer), offset, size);
    sanitizer_unlock();
    return status;
}

static cl_int wrote_address(cl_int status, const void *address, size_t size)
{
    sanitizer_lock();
    Memory *block = status == CL_SUCCESS ? svm_block_at(address) : NULL;
    if (block)
        add_written(block, (uintptr_t)address - (uintptr_t)block->tracked.handle, size);
    sanitizer_unlock();
    return status;
}

static cl_int wrote_rectangle(cl_int status, cl_mem buffer, const size_t *origin, const size_t *region,
                              size_t row, size_t slice)
{
    if (status != CL_SUCCESS)
        return status;
    row = row ? row : region[0];
    slice = slice ? slice : row * region[1];
    for (size_t z = origin[2]; z < origin[2] + region[2]; z++)
        for (size_t y = origin[1]; y < origin[1] + region[1]; y++)
            wrote(status, buffer, z * slice + y * row + origin[0], region[0]);
    return status;
}

static bool fill_flags(Memory *root, const Device *device, cl_uchar value, Range range)
{
    cl_event earlier = root->flags_ready, event;
    if (below->clEnqueueFillBuffer(device->queue, root->flags, &value, 1, range.begin,
                                   range.end - range.begin, earlier != NULL, earlier ? &earlier : NULL,
                                   &event) != CL_SUCCESS)
        return false;
    if (earlier)
        below->clReleaseEvent(earlier);
    root->flags_ready = event;
    return true;
}

// This uses a queue of our own, since the program's may be held up while another of its queues goes on.
bool memory_prepare_flags(Memory *root, const Device *device)
{
    bool is_new = !root->flags, is_sound = true;
    if (is_new && flag_bytes + root->size <= device->memory / 4)
        root->flags = below->clCreateBuffer(device->context, CL_MEM_READ_WRITE, root->size, NULL, NULL);
    if (is_new) {
        flag_bytes += root->flags ? root->size : 0;
        is_sound = root->flags && fill_flags(root, device, 0, (Range){0, root->size});
    }
    for (size_t i = 0; is_sound && i < root->written_count; i++)
        is_sound =
            root->written[i].begin == root->written[i].end || fill_flags(root, device, 1, root->written[i]);
    if (is_new || root->written_count)
        below->clFlush(device->queue);
    root->written_count = 0;
    if (!is_sound)
        memory_all_written(root);
    return is_sound;
}

static void destroy_memory(Tracked *object)
{
    Memory *memory = (Memory *)object;
    if (memory->parent)
        release_tracked(TRACKED_MEMORY, memory->parent);
    else
        memory_all_written(memory);
    free(memory);
}

static Memory *new_memory(const void *handle, Memory fields)
{
    Memory *memory = allocate(sizeof *memory);
    *memory = fields;
    memory->tracked = (Tracked){handle, .destroy = destroy_memory};
    memory->made = host.mark_call();
    return memory;
}

static cl_mem add_buffer(cl_mem handle, cl_mem_flags flags, size_t size, const void *host_memory,
                         bool is_external)
{
    bool has_content = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) || is_external;
    if (handle)
        track(TRACKED_MEMORY,
              &new_memory(handle, (Memory){.size = size, .is_buffer = true, .may_be_unwritten = !has_content})
                   ->tracked);
    if (handle && flags & CL_MEM_USE_HOST_PTR)
        wrote_address(CL_SUCCESS, host_memory, size);
    return handle;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *pointer,
                            cl_int *status)
{
    return add_buffer(below->clCreateBuffer(context, flags, size, pointer, status), flags, size, pointer,
                      false);
}

static cl_mem create_buffer_with_properties(cl_context context, const cl_mem_properties *properties,
                                            cl_mem_flags flags, size_t size, void *pointer, cl_int *status)
{
    cl_mem handle = below->clCreateBufferWithProperties(context, properties, flags, size, pointer, status);
    return add_buffer(handle, flags, size, pointer, handle && properties && properties[0]);
}

static cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *info, cl_int *status)
{
    cl_mem handle = below->clCreateSubBuffer(parent, flags, type, info, status);
    const cl_buffer_region *region = info;
    if (handle)
        track(TRACKED_MEMORY, &new_memory(handle, (Memory){.size = region->size,
                                                           .parent = parent,
                                                           .origin = region->origin,
                                                           .is_buffer = true})
                                   ->tracked);
    // The parent's record must last as long as this one.
    if (handle)
        retain_tracked(TRACKED_MEMORY, parent);
    return handle;
}

static cl_mem add_image(cl_mem handle, const cl_image_desc *description)
{
    if (handle)
        track(TRACKED_MEMORY, &new_memory(handle, (Memory){0})->tracked);
    if (handle && description)
        wrote(CL_SUCCESS, description->buffer, 0, SIZE_MAX);
    return handle;
}

static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *description, void *pointer, cl_int *status)
{
    return add_image(below->clCreateImage(context, flags, format, description, pointer, status), description);
}

static cl_mem create_image_with_properties(cl_context context, const cl_mem_properties *properties,
                                           cl_mem_flags flags, const cl_image_format *format,
                                           const cl_image_desc *description, void *pointer, cl_int *status)
{
    return add_image(
        below->clCreateImageWithProperties(context, properties, flags, format, description, pointer, status),
        description);
}

static cl_mem create_image_2d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t row, void *pointer, cl_int *status)
{
    return add_image(below->clCreateImage2D(context, flags, format, width, height, row, pointer, status),
                     NULL);
}

static cl_mem create_image_3d(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                              size_t width, size_t height, size_t depth, size_t row, size_t slice,
                              void *pointer, cl_int *status)
{
    return add_image(
        below->clCreateImage3D(context, flags, format, width, height, depth, row, slice, pointer, status),
        NULL);
}

static cl_int retain_memory(cl_mem handle)
{
    retain_tracked(TRACKED_MEMORY, handle);
    return below->clRetainMemObject(handle);
}

static cl_int release_memory(cl_mem handle)
{
    release_tracked(TRACKED_MEMORY, handle);
    return below->clReleaseMemObject(handle);
}

// The host's own stores to a fine-grained block cannot be seen.
static void *allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    void *address = below->clSVMAlloc(context, flags, size, alignment);
    sanitizer_lock();
    if (address)
        svm_blocks =
            new_memory(address, (Memory){.next_svm = svm_blocks,
                                         .context = context,
                                         .size = size,
                                         .may_be_unwritten = !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER)});
    sanitizer_unlock();
    return address;
}

static void forget_svm(const void *address)
{
    sanitizer_lock();
    Memory **link = &svm_blocks;
    while (*link && (*link)->tracked.handle != address)
        link = &(*link)->next_svm;
    Memory *block = *link;
    if (block) {
        *link = block->next_svm;
        destroy_memory(&block->tracked);
    }
    sanitizer_unlock();
}

static void free_svm(cl_context context, void *address)
{
    forget_svm(address);
    below->clSVMFree(context, address);
}

static cl_int enqueue_svm_free(cl_command_queue queue, cl_uint count, void **addresses,
                               void(CL_CALLBACK *function)(cl_command_queue, cl_uint, void **, void *),
                               void *data, WAIT_LIST)
{
    for (cl_uint i = 0; addresses && !function && i < count; i++)
        forget_svm(addresses[i]);
    return below->clEnqueueSVMFree(queue, count, addresses, function, data, WAIT_ARGUMENTS);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                           const void *from, WAIT_LIST)
{
    return wrote(below->clEnqueueWriteBuffer(queue, buffer, blocks, offset, size, from, WAIT_ARGUMENTS),
                 buffer, offset, size);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                          void *to, WAIT_LIST)
{
    return wrote_address(below->clEnqueueReadBuffer(queue, buffer, blocks, offset, size, to, WAIT_ARGUMENTS),
                         to, size);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                          size_t offset, size_t size, WAIT_LIST)
{
    cl_int status =
        below->clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, WAIT_ARGUMENTS);
    return wrote(status, buffer, offset, size);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t offset,
                          size_t size, WAIT_LIST)
{
    return wrote(below->clEnqueueCopyBuffer(queue, from, to, from_offset, offset, size, WAIT_ARGUMENTS), to,
                 offset, size);
}

static cl_int write_rectangle(cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t *origin,
                              const size_t *from_origin, const size_t *region, size_t row, size_t slice,
                              size_t from_row, size_t from_slice, const void *from, WAIT_LIST)
{
    cl_int status = below->clEnqueueWriteBufferRect(queue, buffer, blocks, origin, from_origin, region, row,
                                                    slice, from_row, from_slice, from, WAIT_ARGUMENTS);
    return wrote_rectangle(status, buffer, origin, region, row, slice);
}

static cl_int copy_rectangle(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                             const size_t *origin, const size_t *region, size_t from_row, size_t from_slice,
                             size_t row, size_t slice, WAIT_LIST)
{
    cl_int status = below->clEnqueueCopyBufferRect(queue, from, to, from_origin, origin, region, from_row,
                                                   from_slice, row, slice, WAIT_ARGUMENTS);
    return wrote_rectangle(status, to, origin, region, row, slice);
}

static cl_int copy_image_to_buffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin,
                                   const size_t *region, size_t offset, WAIT_LIST)
{
    cl_int status =
        below->clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, offset, WAIT_ARGUMENTS);
    size_t pixel = 0;
    if (status != CL_SUCCESS ||
        below->clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL) != CL_SUCCESS)
        return status;
    return wrote(status, buffer, offset, pixel * region[0] * region[1] * region[2]);
}

static void *map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                        size_t offset, size_t size, WAIT_LIST, cl_int *status)
{
    void *address =
        below->clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, WAIT_ARGUMENTS, status);
    if (address && flags != CL_MAP_READ)
        wrote(CL_SUCCESS, buffer, offset, size);
    return address;
}

static cl_int run_native_kernel(cl_command_queue queue, void(CL_CALLBACK *function)(void *), void *arguments,
                                size_t size, cl_uint count, const cl_mem *buffers, const void **places,
                                WAIT_LIST)
{
    cl_int status = below->clEnqueueNativeKernel(queue, function, arguments, size, count, buffers, places,
                                                 WAIT_ARGUMENTS);
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++)
        wrote(status, buffers[i], 0, SIZE_MAX);
    return status;
}

static cl_int copy_svm(cl_command_queue queue, cl_bool blocks, void *to, const void *from, size_t size,
                       WAIT_LIST)
{
    return wrote_address(below->clEnqueueSVMMemcpy(queue, blocks, to, from, size, WAIT_ARGUMENTS), to, size);
}

static cl_int fill_svm(cl_command_queue queue, void *to, const void *pattern, size_t pattern_size,
                       size_t size, WAIT_LIST)
{
    return wrote_address(below->clEnqueueSVMMemFill(queue, to, pattern, pattern_size, size, WAIT_ARGUMENTS),
                         to, size);
}

static cl_int map_svm(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void *address, size_t size,
                      WAIT_LIST)
{
    cl_int status = below->clEnqueueSVMMap(queue, blocks, flags, address, size, WAIT_ARGUMENTS);
    return flags == CL_MAP_READ ? status : wrote_address(status, address, size);
}

void wrap_memory(cl_icd_dispatch *table)
{
    table->clCreateBuffer = create_buffer;
    table->clCreateBufferWithProperties = create_buffer_with_properties;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clCreateImage = create_image;
    table->clCreateImageWithProperties = create_image_with_properties;
    table->clCreateImage2D = create_image_2d;
    table->clCreateImage3D = create_image_3d;
    table->clRetainMemObject = retain_memory;
    table->clReleaseMemObject = release_memory;
    table->clSVMAlloc = allocate_svm;
    table->clSVMFree = free_svm;
    table->clEnqueueSVMFree = enqueue_svm_free;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueFillBuffer = fill_buffer;
    table->clEnqueueCopyBuffer = copy_buffer;
    table->clEnqueueWriteBufferRect = write_rectangle;
    table->clEnqueueCopyBufferRect = copy_rectangle;
    table->clEnqueueCopyImageToBuffer = copy_image_to_buffer;
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueNativeKernel = run_native_kernel;
    table->clEnqueueSVMMemcpy = copy_svm;
    table->clEnqueueSVMMemFill = fill_svm;
    table->clEnqueueSVMMap = map_svm;
}
