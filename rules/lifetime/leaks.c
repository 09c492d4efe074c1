// Judges a lost handle by whether the code that loses it can run again.
#include "rules/lifetime/leaks.h"

#include "model/memory.h"
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/lifetime/leak_fix.h"
#include "rules/phrases.h"

#include <string.h>

bool is_unreleased(const Object *object)
{
    // A buffer of no bytes cannot have been made.
    bool is_empty = object->kind == HANDLE_MEM && number_is(object->memory->size, 0);
    return object_is_private(object) && object->references > 0 && !is_empty && !object_is_svm(object);
}

static bool leaves_early(const Site *site)
{
    const IrNode *body = site->function->body;
    return site->node && (site->node->kind == IR_RETURN || site->node->kind == IR_THROW) && body->count &&
           site->node != body->children[body->count - 1];
}

static bool may_report_failure(const IrNode *exit)
{
    int64_t result;
    const IrNode *value = ir_child(exit, 0);
    return value && (!literal_value(value, &result) || result < 0) &&
           ir_without_casts(value)->type->kind == TYPE_INT;
}

static bool is_set_up_in_use(const Object *object)
{
    return object->kind != HANDLE_MEM && object->kind != HANDLE_EVENT && object->dependents > 0;
}

static bool defines_main(const IrUnit *unit)
{
    for (uint32_t i = 0; i < unit->functions.count; i++)
        if (is_main(unit->functions.items[i]))
            return true;
    return false;
}

// Beside a `main`, what opens a context of its own is the body of that program, whoever calls it.
static bool is_whole_program(const Site *site, const Object *object)
{
    while (site->caller)
        site = site->caller;
    return object->context && !object->context->is_foreign && defines_main(site->function->unit);
}

// Whether the function that drops the object is called by code that we cannot see, and is not set-up.
static bool can_run_again(const Site *site, const Object *object)
{
    return !site_suggests(site, WORDS_RUNS_ONCE) && !is_set_up_in_use(object) &&
           !is_whole_program(site, object);
}

static Severity severity_of(RuleContext *ctx, const Loss *loss)
{
    const Site *site = ctx->site;
    if (loss->after_failure)
        return SEVERITY_ADVICE;
    if (loss->kind == LOSS_OVERWRITTEN)
        return SEVERITY_WARNING;
    if (site_ends_main(site) || (leaves_early(site) && may_report_failure(site->node)))
        return SEVERITY_ADVICE;
    // Set-up that is still in use may lie behind a flag, so only a second loss shows that it repeats.
    bool is_repeated = (site->loop && loss->object->made->loop && !is_set_up_in_use(loss->object)) ||
                       model_lost_before(ctx->model, site);
    return is_repeated || (!leaves_early(site) && can_run_again(site, loss->object)) ? SEVERITY_WARNING
                                                                                     : SEVERITY_ADVICE;
}

static const char *how_lost(RuleContext *ctx, const Loss *loss)
{
    const Site *site = ctx->site;
    switch (loss->kind) {
    case LOSS_OVERWRITTEN:
        return site->loop && span_equal(site->span, loss->object->made->span)
                   ? "the next pass of the loop overwrites its only handle"
                   : "its only handle is overwritten here";
    case LOSS_FREED:
        return "the memory that holds its only handle is freed here";
    case LOSS_LEFT_OUT:
        return "this clean-up releases others, but not this one";
    case LOSS_DISCARDED:
        return "its handle is never stored";
    default:
        return loss->after_failure ? "when a call has failed, its only handle is lost here"
                                   : "its only handle goes out of scope here";
    }
}

void explain_retain(Diagnostic *d, const Object *object)
{
    if (!object->retained)
        return;
    note_at(d, object->retained, "it is retained here, which takes one more release");
    note_at(d, object->released, "it is last released here");
}

void judge_loss(RuleContext *ctx, const Loss *loss)
{
    const Object *object = loss->object;
    if (!is_unreleased(object) || ctx->site->function->is_incomplete)
        return;
    Severity severity = severity_of(ctx, loss);
    // A program that releases nothing at all has chosen to leave that to the system.
    if (severity == SEVERITY_ADVICE && site_ends_main(ctx->site) && !model_has_released(ctx->model))
        return;

    const Site *made = site_within(object->made, ctx->site->function);
    bool is_partial = loss->after_failure || (leaves_early(ctx->site) && !site_ends_main(ctx->site));
    Diagnostic *d = report_as(ctx, severity, made->span, "%s is %s", object_phrase(ctx, object),
                              is_partial ? "not released on an early exit" : "never released");
    note_made(ctx, d, object);
    explain_retain(d, object);
    if (span_equal(ctx->site->span, made->span))
        label(d, "%s", how_lost(ctx, loss));
    else
        note(d, site_end(ctx->site), "%s", how_lost(ctx, loss));
    if (severity == SEVERITY_WARNING && (ctx->site->loop || loss->kind != LOSS_OVERWRITTEN))
        remark(d, "one more leaks each time this code runs, until the driver is out of memory");
    offer_leak_fix(ctx, d, loss);
}
