// access-flags: a kernel or the host does what a memory object's flags rule out.
#include "rules/kernels.h"
#include "rules/phrases.h"

#include <CL/cl.h>
#include <string.h>

typedef struct {
    uint64_t bit;
    const char *name;
    const char *wider; // what allows both reading and writing
} Flag;

static const Flag read_only = {CL_MEM_READ_ONLY, "CL_MEM_READ_ONLY", "CL_MEM_READ_WRITE"};
static const Flag write_only = {CL_MEM_WRITE_ONLY, "CL_MEM_WRITE_ONLY", "CL_MEM_READ_WRITE"};
static const Flag host_flags[] = {
    {CL_MEM_HOST_NO_ACCESS, "CL_MEM_HOST_NO_ACCESS"},
    {CL_MEM_HOST_READ_ONLY, "CL_MEM_HOST_READ_ONLY"},
    {CL_MEM_HOST_WRITE_ONLY, "CL_MEM_HOST_WRITE_ONLY"},
};

// Removes a host flag with the '|' that joins it to the others. It is unsafe, since the flags may be right
// and the use wrong.
static void fix_flag(RuleContext *ctx, Diagnostic *d, const IrNode *flags, const Flag *flag)
{
    const char *text = flags ? spelling(ctx, flags) : NULL, *begin = text ? strstr(text, flag->name) : NULL;
    if (!begin || strchr(text, '~'))
        return;
    const char *end = begin + strlen(flag->name), *replacement = flag->wider ? flag->wider : "0";
    if (!flag->wider && end[strspn(end, " ")] == '|') {
        end += strspn(end, " |");
        replacement = "";
    } else if (!flag->wider && begin - text > 2 && strncmp(begin - 3, " | ", 3) == 0) {
        begin -= 3;
        replacement = "";
    }
    Span span = {flags->span.file, flags->span.begin + (begin - text), flags->span.begin + (end - text)};
    fix_replace(flag->wider ? unsafe_fix(d, "use %s", flag->wider) : unsafe_fix(d, "drop %s", flag->name),
                span, "%s", replacement);
}

static void note_flags(Diagnostic *d, const Object *object)
{
    const IrNode *flags = object->memory->flags_node;
    if (object->made)
        note(d, flags ? flags->span : object->made->span, "it gets its flags here");
}

static void blame_flag(RuleContext *ctx, Diagnostic *d, const Object *object, const Flag *flag)
{
    note_flags(d, object);
    // A sub-buffer cannot allow more than its parent.
    if (d && object->made && !object->memory->parent)
        fix_flag(ctx, d, object->memory->flags_node, flag);
}

static const Flag *broken_by_kernel(const Object *object, bool reads, bool writes)
{
    return writes && memory_has(object, read_only.bit)   ? &read_only
           : reads && memory_has(object, write_only.bit) ? &write_only
                                                         : NULL;
}

// The parameter whose buffer has the opposite flag, and is misused in the opposite way; or NULL.
static const Region *swapped_with(const Kernel *kernel, const Flag *flag)
{
    for (uint32_t i = 0; i < kernel->signature->param_count; i++) {
        const Object *buffer = bound_memory(kernel, i);
        const Region *region = &kernel->signature->usage->params[i];
        if (buffer && region->may_read != region->may_write &&
            broken_by_kernel(buffer, region->may_read, region->may_write) ==
                (flag == &read_only ? &write_only : &read_only))
            return region;
    }
    return NULL;
}

static void check_launch(RuleContext *ctx, const Call *call, const Kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->signature->param_count; i++) {
        const Object *buffer = bound_memory(kernel, i);
        const Region *region = &kernel->signature->usage->params[i];
        if (!buffer || kernel->signature->params[i].kind != PARAM_BUFFER ||
            !broken_by_kernel(buffer, region->may_read, region->may_write))
            continue;
        ArgUse use = kernel_arg_use(call_handle(call, ROLE_KERNEL), i);
        const Flag *flag = broken_by_kernel(buffer, use.read.file, use.write.file);
        if (!flag)
            continue;
        const char *verb = flag == &read_only ? "writes" : "reads";
        Diagnostic *d =
            report(ctx, kernel->args.items[i].value_span, "%s %s '%s', but %s is %s",
                   kernel_phrase(ctx, kernel), verb, region->name, object_phrase(ctx, buffer), flag->name);
        if (!call->is_live)
            note(d, flag == &read_only ? use.write : use.read, "it %s it here", verb);
        const Region *other = region->may_read != region->may_write ? swapped_with(kernel, flag) : NULL;
        if (other) {
            note_flags(d, buffer);
            remark(d, "the buffers for '%s' and '%s' would fit in each other's places", region->name,
                   other->name);
        } else {
            blame_flag(ctx, d, buffer, flag);
        }
        remark(d, "that is undefined: most drivers let it pass, and some lose the data");
    }
}

static void check_image(RuleContext *ctx, const Call *call)
{
    ArgSlot slot = call_slot(call);
    const Argument *value = call_argument(call, ROLE_ARG_VALUE);
    const Object *image = value_object_of(argument_item(value, 0), HANDLE_MEM);
    if (!image || image->memory->kind != MEMORY_IMAGE || !slot.param || slot.param->kind != PARAM_IMAGE)
        return;
    const Flag *flag = broken_by_kernel(image, slot.param->type->image_reads, slot.param->type->image_writes);
    if (!flag)
        return;
    Diagnostic *d = report(ctx, value->span, "%s is an image to %s, but it is given one that is %s",
                           slot_phrase(ctx, slot), flag == &read_only ? "write" : "read", flag->name);
    note_param(d, slot);
    blame_flag(ctx, d, image, flag);
    remark_fails_with(d, CL_INVALID_ARG_VALUE);
}

static void check_host(RuleContext *ctx, const Call *call, ApiRole role, bool reads, bool writes)
{
    const Object *object = call_handle(call, role);
    uint64_t forbidding = (reads ? CL_MEM_HOST_WRITE_ONLY : 0) | (writes ? CL_MEM_HOST_READ_ONLY : 0) |
                          (reads || writes ? CL_MEM_HOST_NO_ACCESS : 0);
    for (const Flag *flag = host_flags; object && flag < host_flags + G_N_ELEMENTS(host_flags); flag++) {
        if (!memory_has(object, flag->bit & forbidding))
            continue;
        const char *verb = flag->bit == CL_MEM_HOST_READ_ONLY || !reads ? "writes" : "reads";
        Diagnostic *d = report(ctx, argument_span(call, role), "the host %s %s, which is %s", verb,
                               object_phrase(ctx, object), flag->name);
        blame_flag(ctx, d, object, flag);
        remark_fails_with(d, CL_INVALID_OPERATION);
    }
}

static void on_call(RuleContext *ctx, const Call *call)
{
    if (call->function->id == API_clSetKernelArg) {
        check_image(ctx, call);
    } else if (launched_body(call)) {
        check_launch(ctx, call, launched_body(call));
    } else if (call->function->action == ACTION_TRANSFER) {
        check_host(ctx, call, ROLE_SRC_MEM, call_argument(call, ROLE_DST_HOST), false);
        check_host(ctx, call, ROLE_DST_MEM, false, call_argument(call, ROLE_SRC_HOST));
    } else if (call->function->action == ACTION_MAP) {
        uint64_t flags = call_bits(call, ROLE_MAP_FLAGS);
        check_host(ctx, call, ROLE_MEM, flags & CL_MAP_READ,
                   flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION));
    }
}

const Rule rule_access_flags = {
    {"access-flags", "arguments", SEVERITY_WARNING,
     "A kernel or the host does what a buffer's flags rule out", .runs_live = true},
    .on_call = on_call,
};
