// Fills in devices and contexts, and tells when two devices certainly differ.
#include "model/device.h"

#include "model/queue.h"
#include "model/state.h"

#include <CL/cl.h>

void device_init(Object *device, const Call *call)
{
    device->device = g_new0(Device, 1);
    if (!call)
        return;
    device->device->type = call_bits(call, ROLE_DEVICE_TYPE);

    const Object *whole = call_handle(call, ROLE_DEVICE);
    if (whole)
        *device->device = *whole->device;
    device->device->is_sub_device = call->function->id == API_clCreateSubDevices;
}

void device_set_place(Object *device, const void *list, int64_t position)
{
    device->device->list = list;
    device->device->position = position;
}

void context_init(Object *object, const Call *call)
{
    Context *context = object->devices = g_new0(Context, 1);
    const Argument *devices = call ? call_argument(call, ROLE_DEVICES) : NULL;
    if (!devices) {
        context->type = call ? call_bits(call, ROLE_DEVICE_TYPE) : 0;
        return;
    }
    context->devices = g_new(Object *, devices->item_count);
    for (uint32_t i = 0; i < devices->item_count; i++) {
        Object *device = value_object_of(devices->items[i], HANDLE_DEVICE);
        if (device)
            context->devices[context->count++] = object_pin(device);
    }
    context->is_complete = context->count && number_is(call_number(call, ROLE_DEVICE_COUNT), context->count);
}

void context_add_device(Object *object, Object *device)
{
    Context *context = object->devices;
    for (uint32_t i = 0; i < context->count; i++)
        if (context->devices[i] == device)
            return;
    context->devices = g_renew(Object *, context->devices, context->count + 1);
    context->devices[context->count++] = object_pin(device);
    context->is_complete = true;
}

void context_finish(Object *object)
{
    for (uint32_t i = 0; i < object->devices->count; i++)
        object_unpin(object->devices->devices[i]);
    g_free(object->devices->devices);
}

const Device *object_device(const Object *object)
{
    static const Device unknown;
    if (!object)
        return &unknown;
    if (object->kind == HANDLE_DEVICE || object->kind == HANDLE_PLATFORM)
        return object->device;
    if (object->kind == HANDLE_QUEUE && object->queue->device)
        return object->queue->device->device;
    if (object->kind == HANDLE_CONTEXT && object->devices->count)
        return object->devices->devices[0]->device;
    return object_device(object->context);
}

static bool types_differ(uint64_t a, uint64_t b)
{
    uint64_t kinds = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR;
    return a && b && !((a | b) & ~kinds) && !(a & b);
}

static bool devices_differ(const Device *a, const Device *b)
{
    if (a == b || a->is_sub_device || b->is_sub_device)
        return false;
    bool are_live = a->version && b->version; // a run has one object for each device
    return are_live || (a->list && a->list == b->list && a->position != b->position) ||
           types_differ(a->type, b->type);
}

bool devices_lack(Object *const *devices, uint32_t count, const Object *device)
{
    for (uint32_t i = 0; i < count; i++)
        if (!devices_differ(devices[i]->device, device->device))
            return false;
    return true;
}

bool context_lacks(const Object *object, const Object *device)
{
    const Context *context = object->devices;
    return devices_lack(context->devices, context->count, device) &&
           (context->is_complete || types_differ(context->type, device->device->type));
}

const PlatformSearch *model_platform_search(const Model *model)
{
    return &model->search;
}

void search_apply(PlatformSearch *search, const Call *call)
{
    ApiId id = call->function->id;
    if (call->function->action != ACTION_QUERY && call->function->action != ACTION_RELEASE)
        search->in_vain = id == API_clGetDeviceIDs && call->status == CL_DEVICE_NOT_FOUND ? call->site : NULL;
    if (id == API_clGetPlatformIDs) {
        uint64_t found = value_bits(argument_item(call_argument(call, ROLE_COUNT_OUT), 0));
        *search = (PlatformSearch){MIN(found, call_bits(call, ROLE_COUNT))};
    } else if (id == API_clGetDeviceIDs && call_handle(call, ROLE_PLATFORM) != search->latest) {
        search->latest = call_handle(call, ROLE_PLATFORM);
        search->asked++;
    }
}
