// pointer-in-shared-struct: a kernel follows a pointer in a struct that was copied from the host.
#include "query/types.h"
#include "rules/set_arg.h"

static bool uses_svm(const Model *model)
{
    for (const GList *link = model_objects(model); link; link = link->next) {
        const Object *object = link->data;
        if (object_is_svm(object))
            return true;
    }
    return false;
}

// The pointer or handle that the kernel's member stands for, at any depth.
static const IrField *host_pointer(const IrType *type, const IrField *followed)
{
    for (const IrField *member = type->fields; member < type->fields + type->field_count; member++) {
        const IrType *element = ir_element(member->type);
        bool is_address = element->kind == TYPE_POINTER || element->handle;
        if (is_address && (member->name == followed->name || member->offset == followed->offset))
            return member;
        const IrField *inner = host_pointer(element, followed);
        if (inner)
            return inner;
    }
    return NULL;
}

static void check(RuleContext *ctx, Span span, ArgSlot slot, const IrType *host)
{
    const Usage *usage = slot.kernel->signature->usage;
    const Region *region = usage ? &usage->params[slot.index] : NULL;
    const IrField *member = region && region->followed ? host_pointer(host, region->followed) : NULL;
    if (!member)
        return;
    bool is_handle = ir_element(member->type)->handle;
    if (!is_handle && uses_svm(ctx->model))
        return;
    Diagnostic *d = report(ctx, span, "%s follows '%s' of '%s', which is %s", kernel_phrase(ctx, slot.kernel),
                           member->name, type_name(ctx->arena, host),
                           is_handle ? "a handle and no address" : "an address on the host");
    note(d, member->span, "only its own bits are copied, not the data behind it");
    note(d, region->followed_at, "the kernel follows it here");
    remark(d, "that works by accident on a CPU device at best; put the data in the struct, or in a buffer of "
              "its own with offsets in the struct");
}

static void check_buffer(RuleContext *ctx, const BoundBuffer *bound)
{
    if (bound->buffer->memory->element_is_data)
        check(ctx, bound->span, bound->slot, bound->buffer->memory->element);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    SetArg arg;
    if (set_arg_read(&arg, call) && arg.host && set_arg_passes_struct(&arg))
        check(ctx, arg.value->span, arg.slot, arg.host);
    each_typed_buffer(ctx, call, check_buffer);
}

const Rule rule_pointer_in_shared_struct = {
    {"pointer-in-shared-struct", "structs", SEVERITY_ERROR, "A kernel follows a host pointer in a struct"},
    .on_call = on_call,
};
