// Explains a call that failed in a run, from its numbers and the device's limits. Each check may take it that
// the call has its condition's status.
#include "model/device.h"
#include "model/kernel.h"
#include "model/memory.h"
#include "rules/api/conditions/checks.h"
#include "rules/api/info_call.h"
#include "rules/phrases.h"

#include <CL/cl.h>

static const Device *device_of(const Question *q)
{
    return object_device(value_object(q->call->arguments[0].value));
}

const char *too_little_room(const Question *q)
{
    return query_lacks_room(q->call)
               ? SAY("the answer needs %s, and is given %s", bytes_phrase(q->ctx, query_answer_size(q->call)),
                     bytes_phrase(q->ctx, given_number(q, ROLE_INFO_SIZE)))
               : NULL;
}

const char *too_large_buffer(const Question *q)
{
    uint64_t size = call_bits(q->call, ROLE_SIZE), limit = device_of(q)->max_mem_alloc_size;
    return limit && size > limit
               ? SAY("the size is %" PRIu64 " bytes, and this device allocates at most %" PRIu64, size, limit)
               : NULL;
}

const char *bad_item_size(const Question *q)
{
    const Argument *local = call_argument(q->call, ROLE_LOCAL_SIZE);
    const uint64_t *limits = device_of(q)->max_work_item_sizes;
    for (uint32_t i = 0; i < MIN(local->item_count, 3); i++) {
        uint64_t size = value_bits(local->items[i]);
        if (limits[i] && size > limits[i])
            return SAY("the local size is %" PRIu64 " in dimension %u, and this device allows %" PRIu64, size,
                       i, limits[i]);
    }
    return NULL;
}

// Only OpenCL C 2.0 and later allow a last group that is smaller.
static bool needs_whole_groups(const Question *q)
{
    const Object *kernel = call_handle(q->call, ROLE_KERNEL);
    const Recipe *recipe = kernel ? kernel_recipe(kernel->kernel) : NULL;
    unsigned version = device_of(q)->version;
    return (version && version < 200) ||
           (recipe && recipe->kind == RECIPE_SOURCE && pattern_is_known(recipe->option_text) &&
            !g_regex_match_simple("-cl-std=CL[^1]", recipe->option_text, G_REGEX_CASELESS, 0));
}

const char *uneven_groups(const Question *q)
{
    const Argument *local = call_argument(q->call, ROLE_LOCAL_SIZE);
    for (uint32_t i = 0; i < MIN(local->item_count, 3); i++) {
        uint64_t size = value_bits(local->items[i]);
        uint64_t global = value_bits(argument_item(call_argument(q->call, ROLE_GLOBAL_SIZE), i));
        if (size && global % size && needs_whole_groups(q))
            return SAY("in dimension %u, the global size %" PRIu64
                       " is no multiple of the local size %" PRIu64,
                       i, global, size);
    }
    return NULL;
}

const char *too_large_group(const Question *q)
{
    const Argument *local = call_argument(q->call, ROLE_LOCAL_SIZE);
    uint64_t items = 1, limit = device_of(q)->max_work_group_size;
    for (uint32_t i = 0; i < MIN(local->item_count, 3); i++)
        items *= value_bits(local->items[i]);
    return limit && items > limit
               ? SAY("a work-group has %" PRIu64 " items, and this device allows %" PRIu64, items, limit)
               : bad_item_size(q);
}

const char *argument_at_fault(const Question *q)
{
    const Call *call = q->call;
    const char *index = SAY("argument %" PRIu64, call_bits(call, ROLE_ARG_INDEX));
    if (call->status == CL_INVALID_ARG_INDEX)
        return SAY("the kernel has no %s", index);
    if (call->status == CL_INVALID_ARG_SIZE)
        return SAY("%s is given %s, which is not its parameter's size", index,
                   bytes_phrase(q->ctx, call_number(call, ROLE_ARG_SIZE)));
    return SAY(value_is_null(call_value(call, ROLE_ARG_VALUE))
                   ? "%s is NULL, but its parameter needs a value"
                   : "%s has a value, but its parameter is __local or takes another kind",
               index);
}

const char *unset_argument(const Question *q)
{
    const Object *kernel = call_handle(q->call, ROLE_KERNEL);
    if (!kernel || kernel->kernel->has_unseen_args)
        return NULL;
    uint32_t index = 0;
    while (kernel_arg(kernel->kernel, index))
        index++;
    const Signature *signature = kernel->kernel->signature;
    return signature && index >= signature->param_count ? NULL
                                                        : SAY("argument %u of the kernel is not set", index);
}

const char *not_mapped(const Question *q)
{
    const Object *memory = call_handle(q->call, ROLE_MEM);
    return memory && memory_find_mapping(memory, given(q, q->role)) < 0
               ? "no mapping that is still open has this pointer"
               : NULL;
}
