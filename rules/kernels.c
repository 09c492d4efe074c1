// Pairs a call's arguments with its kernel's parameters, and names them.
#include "rules/kernels.h"

#include "query/types.h"
#include "rules/phrases.h"

ArgSlot arg_slot(const Kernel *kernel, int64_t index)
{
    const Signature *signature = kernel ? kernel->signature : NULL;
    bool is_known =
        signature && index >= 0 && index < signature->param_count && signature->params[index].kind;
    return (ArgSlot){kernel, index, is_known ? &signature->params[index] : NULL};
}

ArgSlot call_slot(const Call *call)
{
    const Object *kernel = call_handle(call, ROLE_KERNEL);
    int64_t index;
    if (!value_constant(call_value(call, ROLE_ARG_INDEX), &index))
        index = -1;
    return arg_slot(kernel ? kernel->kernel : NULL, index);
}

static void visit_if_typed(RuleContext *ctx, BoundBuffer bound,
                           void (*visit)(RuleContext *, const BoundBuffer *))
{
    if (bound.slot.param && bound.slot.param->kind == PARAM_BUFFER && bound.slot.param->data &&
        bound.buffer && bound.buffer->memory->kind == MEMORY_BUFFER && bound.buffer->memory->element)
        visit(ctx, &bound);
}

void each_typed_buffer(RuleContext *ctx, const Call *call,
                       void (*visit)(RuleContext *ctx, const BoundBuffer *bound))
{
    if (call->is_live)
        return;
    if (call->function->id == API_clSetKernelArg) {
        const Argument *value = call_argument(call, ROLE_ARG_VALUE);
        visit_if_typed(
            ctx,
            (BoundBuffer){call_slot(call), value_object_of(argument_item(value, 0), HANDLE_MEM), value->span},
            visit);
    }
    const Kernel *kernel = launched_kernel(call);
    for (uint32_t i = 0; kernel && i < kernel->args.count; i++)
        visit_if_typed(
            ctx,
            (BoundBuffer){arg_slot(kernel, i), bound_memory(kernel, i), kernel->args.items[i].value_span},
            visit);
}

const char *kernel_phrase(RuleContext *ctx, const Kernel *kernel)
{
    return kernel && kernel->name ? arena_printf(ctx->arena, "kernel '%s'", kernel->name) : "the kernel";
}

const char *slot_phrase(RuleContext *ctx, ArgSlot slot)
{
    const Signature *signature = slot.kernel ? slot.kernel->signature : NULL;
    const char *phrase =
        slot.index < 0 ? "the argument" : arena_printf(ctx->arena, "argument %" PRId64, slot.index);
    if (signature && slot.index >= 0 && slot.index < signature->param_count &&
        *signature->params[slot.index].name)
        phrase = arena_printf(ctx->arena, "%s ('%s')", phrase, signature->params[slot.index].name);
    return slot.kernel && slot.kernel->name
               ? arena_printf(ctx->arena, "%s of '%s'", phrase, slot.kernel->name)
               : phrase;
}

const char *param_phrase(RuleContext *ctx, const Param *param)
{
    static const char *const phrases[] = {
        [PARAM_UNKNOWN] = "of unknown type",  [PARAM_VALUE] = "a value",  [PARAM_BUFFER] = "a buffer",
        [PARAM_LOCAL] = "__local memory",     [PARAM_IMAGE] = "an image", [PARAM_SAMPLER] = "a sampler",
        [PARAM_OPAQUE] = "a pipe or a queue",
    };
    if (param->kind != PARAM_VALUE || !param->data)
        return phrases[param->kind];
    const char *size = count_phrase(ctx, param->data->size);
    return arena_printf(ctx->arena, "%s %s-byte '%s'", *size == '8' ? "an" : "a", size,
                        type_name(ctx->arena, param->data));
}

const char *sizes_phrase(RuleContext *ctx, const Number *sizes, uint32_t dimensions)
{
    const char *phrase = number_text(ctx->arena, sizes[0]);
    for (uint32_t d = 1; phrase && d < dimensions; d++) {
        const char *next = number_text(ctx->arena, sizes[d]);
        phrase = next ? arena_printf(ctx->arena, "%s x %s", phrase, next) : NULL;
    }
    return phrase;
}

const char *item_phrase(RuleContext *ctx, const Witness *witness, uint32_t dimensions)
{
    const char *ids = arena_printf(ctx->arena, "%" PRId64, witness->item[0]);
    for (uint32_t d = 1; d < dimensions; d++)
        ids = arena_printf(ctx->arena, "%s, %" PRId64, ids, witness->item[d]);
    return arena_printf(ctx->arena, dimensions > 1 ? "work-item (%s)" : "work-item %s", ids);
}

void note_param(Diagnostic *d, ArgSlot slot)
{
    if (slot.param)
        note(d, slot.param->span, "the parameter is declared here");
}
