// use-after-release: a handle that is used, or still bound to a launched kernel, after its last release.
#include "model/kernel.h"
#include "rules/history.h"
#include "rules/operands.h"
#include "rules/phrases.h"

static void explain(RuleContext *ctx, Diagnostic *d, const Object *object)
{
    note_made(ctx, d, object);
    note_path(ctx, d, object->released,
              object->wrapper_released
                  ? "its last reference is given up here, with a C++ wrapper among its owners"
                  : "its last reference is given up here");
    if (object->dependents > 0)
        remark(d, "this works only while the objects that were made from it keep it alive");
    else if (!object->is_foreign)
        remark(d, "the object may be freed already, so this can crash or reach another object");
}

// Of an object from elsewhere, all we know is that the reference which came with it is gone.
static bool is_given_up(const Object *object)
{
    return object->is_foreign && !object->has_escaped && !object->is_only_borrowed &&
           !object->wrapper_released && object->references < 0 && object->kind != HANDLE_DEVICE &&
           !site_counts_references(object->released);
}

static void check_handle(RuleContext *ctx, const Call *call, const Argument *argument, const Object *object)
{
    bool is_asked_back = object->borrowed && object->dependents > 0;
    if (is_asked_back || !(object_is_released(object) || (is_given_up(object) && !call->is_live)))
        return;
    Severity severity = object->is_foreign || object->dependents > 0 ? SEVERITY_WARNING : SEVERITY_ERROR;
    Diagnostic *d =
        report_as(ctx, severity, argument->span, "%s is used after its release", object_phrase(ctx, object));
    explain(ctx, d, object);
}

static void check_bound(RuleContext *ctx, const Call *call, const Object *kernel)
{
    for (uint32_t i = 0; i < kernel->kernel->args.count; i++) {
        const KernelArg *arg = &kernel->kernel->args.items[i];
        const Object *object = value_object(arg->value);
        if (!object || !object_is_released(object))
            continue;
        Diagnostic *d =
            report(ctx, call_span(call), "%s is launched with %s as argument %" PRIu32 ", after its release",
                   object_phrase(ctx, kernel), object_phrase(ctx, object), i);
        note_at(d, arg->site, "the argument is set here, which does not retain it");
        explain(ctx, d, object);
        return;
    }
}

static void on_call(RuleContext *ctx, const Call *call)
{
    if (call->function->action == ACTION_RELEASE)
        return;
    for (Operands walk = {call}; next_handle(&walk);)
        check_handle(ctx, call, walk.operand.argument, walk.operand.value.object);
    if (call->function->action == ACTION_LAUNCH && call_handle(call, ROLE_KERNEL))
        check_bound(ctx, call, call_handle(call, ROLE_KERNEL));
}

const Rule rule_use_after_release = {
    {"use-after-release", "lifetime", SEVERITY_ERROR, "A handle that is used after its last release",
     .runs_live = true},
    .judges_clean_up = true,
    .on_call = on_call,
};
