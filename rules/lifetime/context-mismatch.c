// context-mismatch: objects of two contexts, or a device outside the context, in one call.
#include "model/device.h"
#include "rules/history.h"
#include "rules/operands.h"
#include "rules/phrases.h"

#include <CL/cl.h>

// NULL unless it differs from every other: the program was seen to make it, or it is the bindings' default.
static const Object *context_of(const Object *object)
{
    const Object *context = object->kind == HANDLE_CONTEXT ? object : object->context;
    return context && (!context->is_foreign || context->is_default) ? context : NULL;
}

// Code out of sight may have made a context the default.
static bool differ(const Object *a, const Object *b)
{
    return a != b && !(a->is_default && b->has_escaped) && !(b->is_default && a->has_escaped);
}

static void note_context(RuleContext *ctx, Diagnostic *d, const Object *object)
{
    if (context_of(object)->is_default)
        remark(d, "%s belongs to the bindings' default context, as does all that names no context or queue",
               object_phrase(ctx, object));
    else if (object->kind == HANDLE_CONTEXT)
        note_made(ctx, d, object);
    else
        note(d, object->context->made->span, "%s belongs to the context that is made here",
             object_phrase(ctx, object));
}

static void check_device(RuleContext *ctx, const Argument *argument, const Object *first,
                         const Object *device)
{
    if (!context_lacks(context_of(first), device))
        return;
    Diagnostic *d = report(ctx, argument->span, "%s is not one of the context's devices",
                           quoted(ctx, argument->node, "the device"));
    note_context(ctx, d, first);
    note_at(d, device->made, "the device comes from here");
    remark_fails_with(d, CL_INVALID_DEVICE);
}

static void check_pair(RuleContext *ctx, const Call *call, const Object *first, const Object *second)
{
    if (!context_of(second) || !differ(context_of(second), context_of(first)))
        return;
    Diagnostic *d = report(ctx, call_span(call), "%s and %s belong to different contexts",
                           object_phrase(ctx, first), object_phrase(ctx, second));
    note_context(ctx, d, first);
    note_context(ctx, d, second);
    if (call->function->action == ACTION_SET_ARG)
        remark(d, "contexts share nothing, even on one device: this call or the launch fails, or crashes");
    else
        remark_fails_with(d, CL_INVALID_CONTEXT);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Object *first = NULL;
    for (Operands walk = {call}; next_handle(&walk);) {
        const Object *object = walk.operand.value.object;
        if (!first)
            first = context_of(object) ? object : NULL;
        else if (object->kind == HANDLE_DEVICE)
            check_device(ctx, walk.operand.argument, first, object);
        else
            check_pair(ctx, call, first, object);
    }
}

const Rule rule_context_mismatch = {
    {"context-mismatch", "lifetime", SEVERITY_ERROR, "Objects of two contexts in one call",
     .runs_live = true},
    .on_call = on_call,
};
