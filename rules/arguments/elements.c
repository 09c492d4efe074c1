// Compares the type that the host puts in a buffer, or takes from it, with the kernel's.
#include "rules/arguments/elements.h"

#include "model/host_state.h"
#include "query/types.h"
#include "rules/kernels.h"
#include "rules/phrases.h"

#include <CL/cl.h>

static const char not_converted[] = "nothing converts the elements, so host and kernel see different numbers";

// Narrow integers are how raw bytes are spelt.
static bool is_typed(const IrType *scalar)
{
    return is_number(scalar) && (scalar->kind == TYPE_FLOAT || scalar->size >= 4);
}

static bool may_be_recast(ArgSlot slot)
{
    const Usage *usage = slot.kernel->signature->usage;
    return usage && usage->params[slot.index].is_recast;
}

// Whether the kernel takes data of this type for other numbers.
static bool misreads(ArgSlot slot, const IrType *element)
{
    const IrType *host = scalar_of(element), *due = scalar_of(slot.param->data);
    const Usage *usage = slot.kernel->signature->usage;
    if (!is_typed(host) || !is_typed(due) || may_be_recast(slot))
        return false;
    // Unsigned integers are often packed into wider ones.
    if (host->kind == TYPE_INT && due->kind == TYPE_INT)
        return host->size != due->size && due == slot.param->data &&
               (host->is_signed || due->is_signed || host->is_size_type);
    // Kernels that sort, copy or swap reals take them as unsigned words.
    bool takes_bits = (due->kind == TYPE_INT && !due->is_signed) ||
                      (usage && usage->reinterprets && host->size == due->size);
    return numbers_differ(host, due) && !takes_bits;
}

// A buffer that is sized for a wider type is only room to spare.
static bool is_sized_short(ArgSlot slot, const IrType *measured)
{
    const IrType *host = scalar_of(measured), *due = slot.param->data;
    return is_number(host) && host->kind == TYPE_FLOAT && due->kind == TYPE_FLOAT && host->size < due->size &&
           !may_be_recast(slot);
}

static bool disagrees(ArgSlot slot, const Memory *memory)
{
    return memory->element_is_data ? misreads(slot, memory->element) : is_sized_short(slot, memory->element);
}

static void check_bound(RuleContext *ctx, const BoundBuffer *bound)
{
    const Memory *memory = bound->buffer->memory;
    const IrType *due = bound->slot.param->data;
    const Usage *usage = bound->slot.kernel->signature->usage;
    const Region *region = usage ? &usage->params[bound->slot.index] : NULL;
    if (!disagrees(bound->slot, memory) || (region && !region->may_read && !region->may_write))
        return;
    Diagnostic *d = report_as(
        ctx, SEVERITY_WARNING, bound->span, "%s points to '%s', but %s %s '%s'",
        slot_phrase(ctx, bound->slot), type_name(ctx->arena, due), object_phrase(ctx, bound->buffer),
        memory->element_is_data ? "holds" : "is sized for", type_name(ctx->arena, memory->element));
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
            if (!slot.param || !slot.kernel->signature->usage || !misreads(slot, host))
                return (ArgSlot){0};
            if (slot.kernel->args.items[i].is_used && kernel_arg_use(object, i).write.file)
                writer = slot;
        }
    }
    return writer;
}

static void check_results(RuleContext *ctx, const Object *buffer, Value target, Span span)
{
    const IrType *host = value_element(target);
    if (!buffer || !host || buffer->memory->element_is_data || memory_storage(buffer)->is_exposed)
        return;
    ArgSlot slot = disagreeing_writer(ctx->model, buffer, host);
    // What disagrees with the buffer itself has been reported where it is set.
    if (!slot.param || disagrees(slot, buffer->memory))
        return;
    Diagnostic *d = report_as(ctx, SEVERITY_WARNING, span, "%s is read as '%s', but %s wrote '%s' to it",
                              object_phrase(ctx, buffer), type_name(ctx->arena, host),
                              kernel_phrase(ctx, slot.kernel), type_name(ctx->arena, slot.param->data));
    note_param(d, slot);
    remark(d, "%s", not_converted);
}

void check_elements(RuleContext *ctx, const Call *call)
{
    if (call->function->id == API_clEnqueueReadBuffer)
        check_results(ctx, call_handle(call, ROLE_SRC_MEM), call_value(call, ROLE_DST_HOST),
                      argument_span(call, ROLE_DST_HOST));
    each_typed_buffer(ctx, call, check_bound);
}

void check_mapped_elements(RuleContext *ctx, const HostAccess *access)
{
    const HostBlock *block = value_block(access->pointer);
    if (block && block->kind == BLOCK_MAPPED && block->state && block->state->map_flags == CL_MAP_READ &&
        !access->writes)
        check_results(ctx, block->state->object, access->pointer, block->made->span);
}
