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

static bool is_about(const Call *call, HandleKind kind)
{
    static const int statuses[HANDLE_KIND_COUNT] = {
        [HANDLE_DEVICE] = CL_INVALID_DEVICE,       [HANDLE_CONTEXT] = CL_INVALID_CONTEXT,
        [HANDLE_QUEUE] = CL_INVALID_COMMAND_QUEUE, [HANDLE_MEM] = CL_INVALID_MEM_OBJECT,
        [HANDLE_PROGRAM] = CL_INVALID_PROGRAM,     [HANDLE_KERNEL] = CL_INVALID_KERNEL,
        [HANDLE_EVENT] = CL_INVALID_EVENT,         [HANDLE_SAMPLER] = CL_INVALID_SAMPLER,
    };
    return call->status == statuses[kind] ||
           (kind == HANDLE_EVENT && call->status == CL_INVALID_EVENT_WAIT_LIST);
}

static const char *null_handle(RuleContext *ctx, const Call *call)
{
    for (unsigned i = 0; call->function->roles[i]; i++) {
        const ApiRoleInfo *role = &api_roles[call->function->roles[i]];
        const Argument *argument = &call->arguments[i];
        if (!is_about(call, role->handle))
            continue;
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
        if (call->status == CL_INVALID_EVENT_WAIT_LIST && role->handle != HANDLE_EVENT)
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
        {ROLE_SRC_HOST, "host pointer"},
        {ROLE_DST_HOST, "host pointer"},
        {ROLE_PATTERN, "pattern"},
        {ROLE_NAME, "name"},
        {ROLE_REGION, "region"},
        {ROLE_BUFFER_REGION, "region"},
        {ROLE_GLOBAL_SIZE, "global size"},
        {ROLE_SOURCES, "list of sources"},
        {ROLE_IMAGE_FORMAT, "format"},
        {ROLE_ROW_PITCH_OUT, "pointer for the row pitch"},
        {ROLE_ORIGIN, "origin"},
        {ROLE_SRC_ORIGIN, "source origin"},
        {ROLE_DST_ORIGIN, "destination origin"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(required); i++)
        if (value_is_null(call_value(call, required[i].role)))
            return SAY("its %s is NULL", required[i].noun);
    const Argument *sources = call_argument(call, ROLE_SOURCES);
    for (uint32_t i = 0; sources && i < sources->item_count; i++)
        if (value_is_null(sources->items[i]))
            return SAY("source string %u is NULL", i);
    if (value_is_null(call_value(call, ROLE_CALLBACK)) && call_bits(call, ROLE_USER_DATA) &&
        call->function->id != API_clEnqueueSVMFree)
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
    uint64_t from = call_bits(call, ROLE_SRC_HOST), to = call_bits(call, ROLE_DST_HOST);
    if (from && to)
        return SAY("it copies %s, and its pointers are %" PRIu64 " bytes apart",
                   bytes_phrase(ctx, call_number(call, ROLE_SIZE)), MAX(from, to) - MIN(from, to));
    const Object *source = call_handle(call, ROLE_SRC_MEM);
    if (!call_argument(call, ROLE_SIZE) || !source || source != call_handle(call, ROLE_DST_MEM))
        return NULL;
    return SAY("the %s at offset %" PRIu64 " overlap their destination, offset %" PRIu64
               " of the same buffer",
               bytes_phrase(ctx, call_number(call, ROLE_SIZE)), call_bits(call, ROLE_SRC_OFFSET),
               call_bits(call, ROLE_DST_OFFSET));
}

static const char *item_size(RuleContext *ctx, const Call *call)
{
    const Argument *local = call_argument(call, ROLE_LOCAL_SIZE);
    const uint64_t *limits = device_of(call)->max_work_item_sizes;
    for (uint32_t i = 0; local && i < MIN(local->item_count, 3); i++) {
        uint64_t size = value_bits(local->items[i]);
        if (size == 0)
            return SAY("the local size is 0 in dimension %u", i);
        if (limits[i] && size > limits[i])
            return SAY("the local size is %" PRIu64 " in dimension %u, and this device allows %" PRIu64, size,
                       i, limits[i]);
    }
    return NULL;
}

// Only OpenCL C 2.0 and later allow a last group that is smaller.
static bool needs_whole_groups(const Call *call)
{
    const Object *kernel = call_handle(call, ROLE_KERNEL);
    const Object *program = kernel ? kernel->kernel->program : NULL;
    const Recipe *recipe = program ? program->program->recipe : NULL;
    unsigned version = device_of(call)->version;
    return (version && version < 200) ||
           (recipe && recipe->kind == RECIPE_SOURCE && pattern_is_known(recipe->option_text) &&
            !g_regex_match_simple("-cl-std=CL[^1]", recipe->option_text, G_REGEX_CASELESS, 0));
}

static const char *group_size(RuleContext *ctx, const Call *call)
{
    const Argument *local = call_argument(call, ROLE_LOCAL_SIZE);
    uint64_t items = 1, limit = device_of(call)->max_work_group_size;
    for (uint32_t i = 0; local && i < MIN(local->item_count, 3); i++) {
        uint64_t size = value_bits(local->items[i]);
        uint64_t global = value_bits(argument_item(call_argument(call, ROLE_GLOBAL_SIZE), i));
        if (size && global % size && needs_whole_groups(call))
            return SAY("in dimension %u, the global size %" PRIu64
                       " is no multiple of the local size %" PRIu64,
                       i, global, size);
        items *= size;
    }
    if (limit && items > limit)
        return SAY("a work-group has %" PRIu64 " items, and this device allows %" PRIu64, items, limit);
    return NULL;
}

static const char *argument_at_fault(RuleContext *ctx, const Call *call)
{
    const char *index = SAY("argument %" PRIu64, call_bits(call, ROLE_ARG_INDEX));
    if (call->status == CL_INVALID_ARG_INDEX)
        return SAY("the kernel has no %s", index);
    if (!call_argument(call, ROLE_ARG_VALUE))
        return NULL;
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
    const Signature *signature = kernel->kernel->signature;
    return signature && index >= signature->param_count ? NULL
                                                        : SAY("argument %u of the kernel is not set", index);
}

static const char *not_mapped(RuleContext *ctx, const Call *call)
{
    (void)ctx;
    const Object *memory = call->function->action == ACTION_UNMAP ? call_handle(call, ROLE_MEM) : NULL;
    return memory && memory_find_mapping(memory, call_value(call, ROLE_MAPPED_PTR)) < 0
               ? "the pointer is not one that a map of this object gave"
               : NULL;
}

static const char *wrong_constant(RuleContext *ctx, const Call *call)
{
    uint64_t map = call_bits(call, ROLE_MAP_FLAGS);
    int64_t state = (int64_t)call_bits(call, ROLE_EXECUTION_STATUS);
    if (map & CL_MAP_WRITE_INVALIDATE_REGION && map & (CL_MAP_READ | CL_MAP_WRITE))
        return "CL_MAP_WRITE_INVALIDATE_REGION excludes the other flags";
    bool is_taken = call->function->id == API_clSetUserEventStatus
                        ? state <= CL_COMPLETE
                        : state >= CL_COMPLETE && state <= CL_SUBMITTED;
    return is_taken ? NULL : SAY("it does not take the execution status %" PRId64, state);
}

static const char *wrong_state(RuleContext *ctx, const Call *call)
{
    if (call->function->id == API_clSetUserEventStatus)
        return "the event's status has been set before";
    const Argument *inputs =
        call->function->id == API_clLinkProgram ? call_argument(call, ROLE_PROGRAMS) : NULL;
    for (uint32_t i = 0; inputs && i < inputs->item_count; i++) {
        const Object *input = value_object_of(inputs->items[i], HANDLE_PROGRAM);
        if (input && input->program->state == PROGRAM_UNBUILT)
            return SAY("program %u of its list has not been compiled", i);
    }
    return NULL;
}

// The rows of one status go from the particular to the general. A meaning covers all that its status stands
// for. CL_INVALID_VALUE and CL_INVALID_OPERATION stand for too much to have one.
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
    {CL_INVALID_VALUE, wrong_constant},
    {CL_INVALID_OPERATION, wrong_state},
    {CL_INVALID_GLOBAL_WORK_SIZE, null_pointer},
    {CL_INVALID_BUFFER_SIZE, buffer_size},
    {CL_MEM_COPY_OVERLAP, overlap},
    {CL_INVALID_WORK_GROUP_SIZE, item_size},
    {CL_INVALID_WORK_GROUP_SIZE, group_size},
    {CL_INVALID_WORK_ITEM_SIZE, item_size},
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
    {CL_PROFILING_INFO_NOT_AVAILABLE,
     .meaning = "the event has no queue with profiling, or its command has not ended"},
    {CL_MEM_COPY_OVERLAP, .meaning = "the source and the destination share bytes"},
    {CL_IMAGE_FORMAT_MISMATCH, .meaning = "the two images differ in format"},
    {CL_IMAGE_FORMAT_NOT_SUPPORTED, .meaning = "the format is not among those of clGetSupportedImageFormats"},
    {CL_BUILD_PROGRAM_FAILURE, .meaning = "the program does not compile or link"},
    {CL_COMPILE_PROGRAM_FAILURE, .meaning = "the kernel source does not compile"},
    {CL_LINK_PROGRAM_FAILURE, .meaning = "the programs do not link"},
    {CL_MISALIGNED_SUB_BUFFER_OFFSET,
     .meaning = "a sub-buffer's origin breaks CL_DEVICE_MEM_BASE_ADDR_ALIGN"},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, .meaning = "a command that it waits for has failed"},
    {CL_INVALID_DEVICE, .meaning = "the device is not valid, or not one that the call can take"},
    {CL_INVALID_CONTEXT, .meaning = "the context is not valid, or its objects belong to different contexts"},
    {CL_INVALID_HOST_PTR, .meaning = "the host pointer and the flags disagree on whether there is one"},
    {CL_INVALID_MEM_OBJECT,
     .meaning = "a memory object is not valid, or not of the kind that the call needs"},
    {CL_INVALID_IMAGE_SIZE, .meaning = "a dimension or a pitch is 0, or beyond what the device allows"},
    {CL_INVALID_BINARY, .meaning = "the binary is not one for this device and driver"},
    {CL_INVALID_BUILD_OPTIONS, .meaning = "this driver does not accept one of the options"},
    {CL_INVALID_PROGRAM_EXECUTABLE, .meaning = "the program has not been built for this device"},
    {CL_INVALID_KERNEL_NAME, .meaning = "the program has no kernel of that name"},
    {CL_INVALID_WORK_GROUP_SIZE,
     .meaning =
         "the local size does not suit the global size or what the kernel requires, or is above its limit"},
    {CL_INVALID_GLOBAL_WORK_SIZE, .meaning = "a global size is 0, or too large for the device"},
    {CL_INVALID_GLOBAL_OFFSET, .meaning = "the device takes no offset, or none so large"},
    {CL_INVALID_EVENT, .meaning = "the event is not valid, or not of the kind that the call needs"},
    {CL_INVALID_PROPERTY,
     .meaning = "a property is unknown to this driver, given twice, or has a wrong value"},
};

const char *broken_condition(RuleContext *ctx, const Call *call)
{
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++) {
        if (conditions[i].status != call->status)
            continue;
        const char *condition = conditions[i].check ? conditions[i].check(ctx, call) : conditions[i].meaning;
        if (condition)
            return condition;
    }
    return NULL;
}

const char *broken_allocation(RuleContext *ctx, const Call *call)
{
    uint64_t alignment = call_bits(call, ROLE_ALIGNMENT);
    if (alignment & (alignment - 1))
        return SAY("the alignment, %" PRIu64 ", is no power of two", alignment);
    return call_bits(call, ROLE_SIZE) ? NULL : "the size is 0";
}
