#include "sanitizer/runtime/runtime.h"

#include <stdio.h>

static Device *devices;

#define QUERY(device, name, field) below->clGetDeviceInfo((device)->id, name, sizeof(field), &(field), NULL)

static bool has_extension(const Device *device, const char *name)
{
    size_t size = 0;
    below->clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *list = allocate(size + 1);
    below->clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, size, list, NULL);
    bool is_there = strstr(list, name);
    free(list);
    return is_there;
}

static void describe(Device *device)
{
    char name[300] = "", version[300] = "", driver[300] = "";
    QUERY(device, CL_DEVICE_NAME, name);
    QUERY(device, CL_DEVICE_VERSION, version);
    QUERY(device, CL_DRIVER_VERSION, driver);
    snprintf(device->name, sizeof device->name, "%s, %s, %s", name, version, driver);
    QUERY(device, CL_DEVICE_TYPE, device->type);
    QUERY(device, CL_DEVICE_MAX_COMPUTE_UNITS, device->units);
    QUERY(device, CL_DEVICE_ADDRESS_BITS, device->address_bits);
    QUERY(device, CL_DEVICE_LOCAL_MEM_SIZE, device->local_memory);
    QUERY(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->largest_buffer);
    QUERY(device, CL_DEVICE_GLOBAL_MEM_SIZE, device->memory);

    device->checks = host.checks;
    if (!has_extension(device, "cl_khr_int64_base_atomics"))
        device->checks &= ~CHECK_RACES;
    if (strncmp(version, "OpenCL 1.2", strlen("OpenCL 1.2")) < 0 || !below->clEnqueueFillBuffer)
        device->checks &= ~(CHECK_RACES | CHECK_UNINITIALIZED);
}

Device *device_acquire(cl_context context, cl_device_id id)
{
    sanitizer_lock();
    Device *device = devices;
    while (device && (device->context != context || device->id != id))
        device = device->next;
    cl_command_queue queue = device ? NULL : below->clCreateCommandQueue(context, id, 0, NULL);
    if (queue) {
        device = allocate(sizeof *device);
        *device = (Device){devices, .context = context, .id = id, .queue = queue};
        describe(device);
        devices = device;
    }
    if (device)
        device->references++;
    sanitizer_unlock();
    return device;
}

// One that is idle will do, or one whose last user is ahead in this same queue.
Workspace *workspace_take(Device *device, Workspace **list, size_t size, cl_command_queue queue,
                          bool is_zeroed)
{
    Workspace *found = NULL;
    for (Workspace *workspace = *list, *next; workspace && !found; workspace = next) {
        next = workspace->next;
        if (workspace->size >= size && (!workspace->users || (queue && workspace->queue == queue)))
            found = workspace;
        else if (!workspace->users)
            workspace_discard(device, list, workspace);
    }
    if (!found) {
        // Launches in flight whose needs grow a little at a time would otherwise each take a new one.
        size = size + size / 8 < device->largest_buffer ? size + size / 8 : size;
        void *zeros = is_zeroed ? allocate(size) : NULL;
        cl_mem memory =
            below->clCreateBuffer(device->context, zeros ? CL_MEM_COPY_HOST_PTR : 0, size, zeros, NULL);
        free(zeros);
        if (!memory)
            return NULL;
        found = allocate(sizeof *found);
        *found = (Workspace){*list, memory, size};
        *list = found;
    }
    found->users++;
    found->queue = queue;
    return found;
}

// A read into ordinary memory would add tens of microseconds to each launch on a discrete GPU.
bool workspace_mirror(const Device *device, Workspace *workspace, cl_event *mapped)
{
    workspace->mirror =
        below->clCreateBuffer(device->context, CL_MEM_ALLOC_HOST_PTR, sizeof(DeviceReport), NULL, NULL);
    if (workspace->mirror)
        workspace->copy =
            below->clEnqueueMapBuffer(device->queue, workspace->mirror, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE,
                                      0, sizeof(DeviceReport), 0, NULL, mapped, NULL);
    below->clFlush(device->queue);
    return workspace->copy;
}

void workspace_discard(const Device *device, Workspace **list, Workspace *workspace)
{
    if (workspace->copy) {
        below->clEnqueueUnmapMemObject(device->queue, workspace->mirror, workspace->copy, 0, NULL, NULL);
        below->clFlush(device->queue);
    }
    if (workspace->mirror)
        below->clReleaseMemObject(workspace->mirror);
    while (*list != workspace)
        list = &(*list)->next;
    *list = workspace->next;
    below->clReleaseMemObject(workspace->memory);
    free(workspace);
}

void device_release(Device *device)
{
    if (--device->references > 0)
        return;
    Device **link = &devices;
    while (*link != device)
        link = &(*link)->next;
    *link = device->next;
    while (device->reports)
        workspace_discard(device, &device->reports, device->reports);
    while (device->shadows)
        workspace_discard(device, &device->shadows, device->shadows);
    below->clReleaseCommandQueue(device->queue);
    free(device);
}
