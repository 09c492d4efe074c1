// Compares the type that the host puts in a buffer, or takes from it, with the kernel's.
#include "rules/arguments/elements.h"

#include "rules/kernels.h"
#include "rules/phrases.h"
#include "rules/types.h"

static const char not_converted[] = "nothing converts the elements, so host and kernel see different numbers";

// `is_data` is false where the host's type is only that of a `sizeof`.
static bool elements_differ(const IrType *element, bool is_data, const IrType *due)
{
    const IrType *host = scalar_of(element), *scalar = scalar_of(due);
    // Narrow integers are how raw bytes are spelt, and unsigned ones are often packed into wider ones.
    if (!is_number(host) || !is_number(scalar) || (host->kind == TYPE_INT && host->size < 4) ||
        (scalar->kind == TYPE_INT && scalar->size < 4))
        return false;
    if (!is_data)
        return host->kind == TYPE_FLOAT && scalar->kind == TYPE_FLOAT && host->size != scalar->size &&
               due == scalar && scalar->size > 2;
    if (host->kind == TYPE_INT && scalar->kind == TYPE_INT)
        return host->size != scalar->size && due == scalar &&
               (host->is_signed || scalar->is_signed || host->is_size_type);
    return numbers_differ(host, scalar);
}

static void check_bound(RuleContext *ctx, const BoundBuffer *bound)
{
    const Memory *memory = bound->buffer->memory;
    const IrType *due = bound->slot.param->data;
    const Usage *usage = bound->slot.kernel->signature->usage;
    const Region *region = usage ? &usage->params[bound->slot.index] : NULL;
    if (!elements_differ(memory->element, memory->element_is_data, due) ||
        (region && (region->is_recast || !(region->may_read || region->may_write))))
        return;
    Diagnostic *d =
        report_as(ctx, SEVERITY_WARNING, bound->span, "%s points to '%s', but %s %s '%s'",
                  slot_phrase(ctx, bound->slot), type_name(ctx, due), object_phrase(ctx, bound->buffer),
                  memory->element_is_data ? "holds" : "is sized for", type_name(ctx, memory->element));
    note_param(d, bound->slot);
    if (bound->buffer->made)
        note(d, bound->buffer->made->span, "the buffer is made here");
    remark(d, "%s", not_converted);
}

// A parameter through which a launched kernel writes the buffer, where none that has it agrees with `host`.
static ArgSlot disagreeing_writer(const Model *model, const Object *buffer, const IrType *host)
{
    ArgSlot writer = {0};
    for (const GList *link = model_objects(model); link; link = link->next) {
        const Object *object = link->data;
        for (uint32_t i = 0; object->kind == HANDLE_KERNEL && i < object->kernel->args.count; i++) {
            ArgSlot slot = arg_slot(object->kernel, i);
            if (bound_memory(slot.kernel, i) != buffer)
                continue;
            if (!slot.param || !slot.kernel->signature->usage ||
                slot.kernel->signature->usage->params[i].is_recast ||
                !elements_differ(host, true, slot.param->data))
                return (ArgSlot){0};
            if (slot.kernel->launches > slot.kernel->args.items[i].launches &&
                kernel_arg_use(object, i).write.file)
                writer = slot;
        }
    }
    return writer;
}

static void check_results(RuleContext *ctx, const Call *call)
{
    const Object *buffer = call_handle(call, ROLE_SRC_MEM);
    const Argument *target = call_argument(call, ROLE_DST_HOST);
    const IrType *host = value_element(target->value);
    if (!buffer || !host || buffer->memory->element_is_data || memory_storage(buffer)->is_exposed)
        return;
    ArgSlot slot = disagreeing_writer(ctx->model, buffer, host);
    const IrType *sized_for = buffer->memory->element;
    if (!slot.param || (sized_for && elements_differ(sized_for, false, slot.param->data)))
        return;
    Diagnostic *d =
        report_as(ctx, SEVERITY_WARNING, target->span, "%s is read as '%s', but %s wrote '%s' to it",
                  object_phrase(ctx, buffer), type_name(ctx, host), kernel_phrase(ctx, slot.kernel),
                  type_name(ctx, slot.param->data));
    note_param(d, slot);
    remark(d, "%s", not_converted);
}

void check_elements(RuleContext *ctx, const Call *call)
{
    if (call->function->id == API_clEnqueueReadBuffer)
        check_results(ctx, call);
    each_typed_buffer(ctx, call, check_bound);
}
