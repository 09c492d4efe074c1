// One error code stands for many conditions. Each check here tests one against the call, and the first that
// holds is named. One that has a rule of its own comes here only where that rule had too little to go on.
#include "rules/api/conditions.h"

#include "model/device.h"
#include "model/kernel.h"
#include "model/memory.h"
#include "rules/api/info_call.h"
#include "rules/phrases.h"

#include <CL/cl.h>

#define SAY(...) arena_printf(ctx->arena, __VA_ARGS__)

static const Device *device_of(const Call *call)
{
    return object_device(value_object(call->arguments[0].value));
}

static const char *null_handle(RuleContext *ctx, const Call *call)
{
    for (unsigned i = 0; call->function->roles[i]; i++) {
        const ApiRoleInfo *role = &api_roles[call->function->roles[i]];
        const Argument *argument = &call->arguments[i];
        if (role->shape == SHAPE_HANDLE && value_is_null(argument->value))
            return SAY("its %s, argument %u, is NULL", api_handles[role->handle].noun, i + 1);
        for (uint32_t item = 0; role->shape == SHAPE_HANDLES && item < argument->item_count; item++)
            if (value_is_null(argument->items[item]))
                return SAY("%s %u of its list is NULL", api_handles[role->handle].noun, item);
    }
    return NULL;
}

static const char *list_against_count(RuleContext *ctx, const Call *call)
{
    for (unsigned i = 0; call->function->roles[i]; i++) {
        const ApiRoleInfo *role = &api_roles[call->function->roles[i]];
        if (!role->count || (role->shape != SHAPE_HANDLES && role->shape != SHAPE_HANDLES_OUT &&
                             role->shape != SHAPE_STRINGS))
            continue;
        uint64_t count = call_bits(call, role->count);
        bool is_null = value_is_null(call->arguments[i].value);
        if (!is_null && count == 0)
            return SAY("argument %u is a list, but its count is 0", i + 1);
        if (is_null && count > 0 && role->shape != SHAPE_HANDLES_OUT)
            return SAY("the count is %" PRIu64 ", but the list, argument %u, is NULL", count, i + 1);
    }
    return NULL;
}

static const char *null_pointer(RuleContext *ctx, const Call *call)
{
    static const struct {
        ApiRole role;
        const char *noun;
    } required[] = {
        {ROLE_SRC_HOST, "host pointer"},   {ROLE_DST_HOST, "host pointer"},
        {ROLE_PATTERN, "pattern"},         {ROLE_NAME, "name"},
        {ROLE_REGION, "region"},           {ROLE_BUFFER_REGION, "region"},
        {ROLE_GLOBAL_SIZE, "global size"}, {ROLE_SOURCES, "list of sources"},
        {ROLE_IMAGE_FORMAT, "format"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(required); i++)
        if (value_is_null(call_value(call, required[i].role)))
            return SAY("its %s is NULL", required[i].noun);
    const Argument *sources = call_argument(call, ROLE_SOURCES);
    for (uint32_t i = 0; sources && i < sources->item_count; i++)
        if (value_is_null(sources->items[i]))
            return SAY("source string %u is NULL", i);
    if (value_is_null(call_value(call, ROLE_CALLBACK)) && call_bits(call, ROLE_USER_DATA))
        return "it has user data, but no callback";
    return NULL;
}

static const char *too_little_room(RuleContext *ctx, const Call *call)
{
    if (!query_lacks_room(call))
        return NULL;
    return SAY("the answer needs %s, and is given %s", bytes_phrase(ctx, query_answer_size(call)),
               bytes_phrase(ctx, call_number(call, ROLE_INFO_SIZE)));
}

static const char *buffer_size(RuleContext *ctx, const Call *call)
{
    uint64_t size = call_bits(call, ROLE_SIZE), limit = device_of(call)->max_mem_alloc_size;
    if (call_argument(call, ROLE_SIZE) && size == 0)
        return "the size is 0";
    if (!limit || size <= limit)
        return NULL;
    return SAY("the size is %" PRIu64 " bytes, and this device allocates at most %" PRIu64, size, limit);
}

static const char *overlap(RuleContext *ctx, const Call *call)
{
    if (!call_argument(call, ROLE_SIZE) || call_handle(call, ROLE_SRC_MEM) != call_handle(call, ROLE_DST_MEM))
        return NULL;
    return SAY("the %s at offset %" PRIu64 " overlap their destination, offset %" PRIu64
               " of the same buffer",
               bytes_phrase(ctx, call_number(call, ROLE_SIZE)), call_bits(call, ROLE_SRC_OFFSET),
               call_bits(call, ROLE_DST_OFFSET));
}

static const char *group_size(RuleContext *ctx, const Call *call)
{
    const Argument *local = call_argument(call, ROLE_LOCAL_SIZE);
    const Device *device = device_of(call);
    uint64_t items = 1;
    for (uint32_t i = 0; local && i < MIN(local->item_count, 3); i++) {
        uint64_t size = value_bits(local->items[i]);
        uint64_t global = value_bits(argument_item(call_argument(call, ROLE_GLOBAL_SIZE), i));
        if (size == 0)
            return SAY("the local size is 0 in dimension %u", i);
        if (device->max_work_item_sizes[i] && size > device->max_work_item_sizes[i])
            return SAY("the local size is %" PRIu64 " in dimension %u, and this device allows %" PRIu64, size,
                       i, device->max_work_item_sizes[i]);
        if (global % size)
            return SAY("in dimension %u, the global size %" PRIu64
                       " is no multiple of the local size %" PRIu64,
                       i, global, size);
        items *= size;
    }
    if (device->max_work_group_size && items > device->max_work_group_size)
        return SAY("a work-group has %" PRIu64 " items, and this device allows %" PRIu64, items,
                   device->max_work_group_size);
    return NULL;
}

static const char *argument_at_fault(RuleContext *ctx, const Call *call)
{
    const char *index = SAY("argument %" PRIu64, call_bits(call, ROLE_ARG_INDEX));
    if (call->status == CL_INVALID_ARG_INDEX)
        return SAY("the kernel has no %s", index);
    if (call->status == CL_INVALID_ARG_SIZE)
        return SAY("%s is given %s, which is not its parameter's size", index,
                   bytes_phrase(ctx, call_number(call, ROLE_ARG_SIZE)));
    return SAY(value_is_null(call_value(call, ROLE_ARG_VALUE))
                   ? "%s is NULL, but its parameter needs a value"
                   : "%s has a value, but its parameter is __local or takes another kind",
               index);
}

static const char *unset_argument(RuleContext *ctx, const Call *call)
{
    const Object *kernel = call_handle(call, ROLE_KERNEL);
    if (!kernel || kernel->kernel->has_unseen_args)
        return NULL;
    uint32_t index = 0;
    while (index < kernel->kernel->args.count && kernel->kernel->args.items[index].site)
        index++;
    return SAY("argument %u of the kernel is not set", index);
}

static const char *not_mapped(RuleContext *ctx, const Call *call)
{
    (void)ctx;
    const Object *memory = call->function->action == ACTION_UNMAP ? call_handle(call, ROLE_MEM) : NULL;
    return memory && memory_find_mapping(memory, call_value(call, ROLE_MAPPED_PTR)) < 0
               ? "the pointer is not one that a map of this object gave"
               : NULL;
}

// The rows of one status go from the particular to the general.
static const struct {
    int status;
    const char *(*check)(RuleContext *ctx, const Call *call);
    const char *meaning; // where there is no check
} conditions[] = {
    {CL_INVALID_DEVICE, null_handle},
    {CL_INVALID_CONTEXT, null_handle},
    {CL_INVALID_COMMAND_QUEUE, null_handle},
    {CL_INVALID_MEM_OBJECT, null_handle},
    {CL_INVALID_SAMPLER, null_handle},
    {CL_INVALID_PROGRAM, null_handle},
    {CL_INVALID_KERNEL, null_handle},
    {CL_INVALID_EVENT, null_handle},
    {CL_INVALID_EVENT_WAIT_LIST, null_handle},
    {CL_INVALID_EVENT_WAIT_LIST, list_against_count},
    {CL_INVALID_VALUE, too_little_room},
    {CL_INVALID_VALUE, list_against_count},
    {CL_INVALID_VALUE, null_pointer},
    {CL_INVALID_VALUE, not_mapped},
    {CL_INVALID_GLOBAL_WORK_SIZE, null_pointer},
    {CL_INVALID_BUFFER_SIZE, buffer_size},
    {CL_MEM_COPY_OVERLAP, overlap},
    {CL_INVALID_WORK_GROUP_SIZE, group_size},
    {CL_INVALID_WORK_ITEM_SIZE, group_size},
    {CL_INVALID_ARG_INDEX, argument_at_fault},
    {CL_INVALID_ARG_SIZE, argument_at_fault},
    {CL_INVALID_ARG_VALUE, argument_at_fault},
    {CL_INVALID_KERNEL_ARGS, unset_argument},

    {CL_DEVICE_NOT_AVAILABLE, .meaning = "the device is busy or disabled"},
    {CL_COMPILER_NOT_AVAILABLE, .meaning = "this device has no compiler, and takes only binaries"},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE,
     .meaning = "the device has no room for the buffers that the call needs"},
    {CL_OUT_OF_RESOURCES,
     .meaning = "the device lacks registers, local or other memory, or an earlier kernel left its buffers"},
    {CL_OUT_OF_HOST_MEMORY, .meaning = "the driver could not allocate host memory"},
    {CL_PROFILING_INFO_NOT_AVAILABLE, .meaning = "the queue has no profiling, or the command has not ended"},
    {CL_MEM_COPY_OVERLAP, .meaning = "the source and the destination share bytes"},
    {CL_IMAGE_FORMAT_MISMATCH, .meaning = "the two images differ in format"},
    {CL_IMAGE_FORMAT_NOT_SUPPORTED, .meaning = "the format is not among those of clGetSupportedImageFormats"},
    {CL_BUILD_PROGRAM_FAILURE, .meaning = "the kernel source does not compile"},
    {CL_COMPILE_PROGRAM_FAILURE, .meaning = "the kernel source does not compile"},
    {CL_LINK_PROGRAM_FAILURE, .meaning = "a function is undefined, or defined twice"},
    {CL_MISALIGNED_SUB_BUFFER_OFFSET,
     .meaning = "a sub-buffer's origin breaks CL_DEVICE_MEM_BASE_ADDR_ALIGN"},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, .meaning = "a command that it waits for has failed"},
    {CL_INVALID_DEVICE, .meaning = "the device is not one of the context's, or not of this platform"},
    {CL_INVALID_CONTEXT, .meaning = "its objects belong to different contexts"},
    {CL_INVALID_HOST_PTR, .meaning = "the host pointer and the flags disagree on whether there is one"},
    {CL_INVALID_MEM_OBJECT,
     .meaning = "a memory object is not valid, or not of the kind that the call needs"},
    {CL_INVALID_IMAGE_SIZE, .meaning = "a dimension or a pitch is 0, or beyond what the device allows"},
    {CL_INVALID_BINARY, .meaning = "the binary is not one for this device and driver"},
    {CL_INVALID_BUILD_OPTIONS, .meaning = "this driver does not accept one of the options"},
    {CL_INVALID_PROGRAM_EXECUTABLE, .meaning = "the program has not been built for this device"},
    {CL_INVALID_KERNEL_NAME, .meaning = "the program has no kernel of that name"},
    {CL_INVALID_WORK_GROUP_SIZE,
     .meaning = "the local size is not the one that the kernel requires, or above its limit"},
    {CL_INVALID_GLOBAL_WORK_SIZE, .meaning = "a global size is 0, or too large for the device"},
    {CL_INVALID_GLOBAL_OFFSET,
     .meaning = "the offset and the global size together are too large for the device"},
    {CL_INVALID_EVENT, .meaning = "the event is not valid, or not of the kind that the call needs"},
    {CL_INVALID_PROPERTY,
     .meaning = "a property is unknown to this driver, given twice, or has a wrong value"},
};

// These two codes mean something else for nearly every function.
static const char *usual_meaning(const Call *call)
{
    if (call->status == CL_INVALID_VALUE && call_argument(call, ROLE_REGION))
        return "the region leaves its object, has a side of 0, or disagrees with a pitch";
    if (call->status == CL_INVALID_VALUE &&
        (call_argument(call, ROLE_MEM_FLAGS) || call_argument(call, ROLE_MAP_FLAGS) ||
         call_argument(call, ROLE_QUEUE_FLAGS)))
        return "the flags hold an unknown bit, or bits that exclude each other";
    if (call->status == CL_INVALID_VALUE && call_argument(call, ROLE_EXECUTION_STATUS))
        return "the execution status is not one that this call takes";
    if (call->status == CL_INVALID_OPERATION && call->function->action == ACTION_BUILD)
        return "the program already has kernels, or its last build has not ended";
    if (call->status == CL_INVALID_OPERATION && call->function->id == API_clSetUserEventStatus)
        return "the event's status has been set before";
    return call->status == CL_INVALID_OPERATION
               ? "the device lacks this feature, or the object's flags forbid it"
               : NULL;
}

const char *broken_condition(RuleContext *ctx, const Call *call)
{
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++) {
        if (conditions[i].status != call->status)
            continue;
        const char *condition = conditions[i].check ? conditions[i].check(ctx, call) : conditions[i].meaning;
        if (condition)
            return condition;
    }
    return usual_meaning(call);
}
