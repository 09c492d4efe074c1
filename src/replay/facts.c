// Applies facts to the model and to findings. A fact's name says which kind of object it is about.
#include "replay/facts.h"

#include "api/version.h"
#include "model/device.h"
#include "model/kernel.h"

#include <CL/cl.h>
#include <inttypes.h>

static unsigned version_in(Slice slice)
{
    g_autofree char *text = g_strndup(slice.text, slice.length);
    return version_parse(text);
}

static uint64_t *number_field(Device *device, uint64_t name)
{
    switch (name) {
    case CL_DEVICE_TYPE:
        return &device->type;
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return &device->max_work_group_size;
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return &device->local_mem_size;
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return &device->max_constant_buffer_size;
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return &device->max_mem_alloc_size;
    case FACT_ITEM_SIZE_X:
    case FACT_ITEM_SIZE_Y:
    case FACT_ITEM_SIZE_Z:
        return &device->max_work_item_sizes[name - FACT_ITEM_SIZE_X];
    default:
        return NULL;
    }
}

static void describe_device(Device *device, Arena *arena, const TraceFact *fact)
{
    uint64_t *field = number_field(device, fact->name);
    if (field)
        *field = fact->number;
    else if (fact->name == CL_DEVICE_MEM_BASE_ADDR_ALIGN)
        device->base_address_alignment = fact->number / 8;
    else if (fact->name == CL_DEVICE_HOST_UNIFIED_MEMORY)
        device->has_own_memory = !fact->number;
    else if (fact->name == CL_DEVICE_VERSION)
        device->version = version_in(fact->text);
    else if (fact->name == CL_DEVICE_NAME && !device->name)
        device->name = arena_strndup(arena, fact->text.text, fact->text.length);
}

void fact_apply(Handles *handles, Arena *arena, const TraceFact *fact)
{
    Object *object;
    switch (fact->name) {
    case CL_PLATFORM_VERSION:
        object = handles_find_or_adopt(handles, HANDLE_PLATFORM, fact->handle);
        object->device->version = object->device->platform_version = version_in(fact->text);
        break;
    case CL_DEVICE_PLATFORM:
        object = handles_find_or_adopt(handles, HANDLE_PLATFORM, fact->number);
        handles_find_or_adopt(handles, HANDLE_DEVICE, fact->handle)->device->platform_version =
            object->device->version;
        break;
    case CL_CONTEXT_DEVICES:
        if ((object = handles_find(handles, HANDLE_CONTEXT, fact->handle)))
            context_add_device(object, handles_find_or_adopt(handles, HANDLE_DEVICE, fact->number));
        break;
    case CL_KERNEL_FUNCTION_NAME:
        if ((object = handles_find(handles, HANDLE_KERNEL, fact->handle))) {
            g_autofree char *name = g_strndup(fact->text.text, fact->text.length);
            kernel_set_name(object, g_intern_string(name));
        }
        break;
    case CL_PROGRAM_BUILD_LOG:
    case CL_KERNEL_WORK_GROUP_SIZE:
        break;
    default:
        describe_device(handles_find_or_adopt(handles, HANDLE_DEVICE, fact->handle)->device, arena, fact);
    }
}

static void remark_build_log(Diagnostic *d, Slice log)
{
    enum { MAX_LINES = 12 };
    g_autofree char *text = g_strstrip(g_strndup(log.text, log.length));
    g_auto(GStrv) lines = g_strsplit(text, "\n", MAX_LINES + 1);
    if (g_strv_length(lines) > MAX_LINES) {
        g_free(lines[MAX_LINES]);
        lines[MAX_LINES] = g_strdup("...");
    }
    g_autofree char *shown = g_strjoinv("\n", lines);
    if (shown[0])
        remark(d, "the driver's build log says:\n%s", shown);
}

void fact_explain(Diagnostic *d, const TraceFact *fact)
{
    if (fact->name == CL_PROGRAM_BUILD_LOG)
        remark_build_log(d, fact->text);
    if (fact->name == CL_KERNEL_WORK_GROUP_SIZE && d && diagnostic_mentions(d, "its limit"))
        remark(d, "on this device, a work-group of this kernel has at most %" PRIu64 " items", fact->number);
}
