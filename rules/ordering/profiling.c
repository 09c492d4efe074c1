// profiling: times that are asked of a queue without profiling, or before the work is done.
#include "model/queue.h"
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/ordering/host_timers.h"
#include "rules/phrases.h"

#include <CL/cl.h>

// A macro of the user's may be 0 in this configuration alone.
static bool is_plain_zero(RuleContext *ctx, const IrNode *node)
{
    const char *text = is_zero(node) ? spelling(ctx, node) : NULL;
    return text && g_strv_contains((const char *[]){"0", "NULL", "nullptr", NULL}, text);
}

static void offer_property(RuleContext *ctx, Diagnostic *d, const Site *made)
{
    const IrNode *flags = api_argument(made->node, ROLE_QUEUE_FLAGS);
    const IrNode *list = api_argument(made->node, ROLE_PROPERTIES);
    // A helper makes the queues of other callers too, and a variable shows that profiling is a choice.
    bool is_safe = is_constant(flags ? flags : list) &&
                   (is_main(made->function) || made->function == ctx->site->function);
    const char *title = "enable profiling";
    if (flags && is_plain_zero(ctx, flags))
        fix_replace(offer_fix(d, is_safe, title), flags->span, "CL_QUEUE_PROFILING_ENABLE");
    else if (flags && ir_without_casts(flags)->kind != IR_CONDITIONAL)
        fix_replace(offer_fix(d, is_safe, title), span_after(flags->span), " | CL_QUEUE_PROFILING_ENABLE");
    else if (list && is_plain_zero(ctx, list) && made->function->unit->language == LANGUAGE_C)
        fix_replace(offer_fix(d, is_safe, title), list->span,
                    "(cl_queue_properties[]){CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0}");
    else if (made->node && made->node->kind == IR_CONSTRUCT)
        remark(d, "pass CL_QUEUE_PROFILING_ENABLE as the constructor's properties");
}

static bool names_unavailable(const IrNode *node)
{
    int64_t value;
    return literal_value(node, &value) && value == CL_PROFILING_INFO_NOT_AVAILABLE;
}

// Code that tests for this very failure is written for queues of both kinds.
static bool expects_unavailable(const IrNode *node)
{
    return is_comparison(node) && find_where(node, names_unavailable);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Object *event =
        call->function->id == API_clGetEventProfilingInfo ? call_handle(call, ROLE_EVENT) : NULL;
    if (!event)
        return;
    const Object *queue = event->event->queue;
    bool is_untimed =
        queue && queue->queue->has_properties && !(queue->queue->properties & CL_QUEUE_PROFILING_ENABLE);
    if ((!event->event->is_user && !is_untimed && !event->event->command) ||
        (!call->is_live && find_where(call->site->function->body, expects_unavailable)))
        return;
    Span span = argument_span(call, ROLE_EVENT);
    Diagnostic *d = NULL;
    if (event->event->is_user) {
        d = report(ctx, span, "times are asked of a user event, which has none");
        note_made(ctx, d, event);
    } else if (is_untimed) {
        // One finding for the queue, however many times are asked.
        d = report(ctx, queue->made->span,
                   "%s is made without CL_QUEUE_PROFILING_ENABLE, but its events are timed",
                   object_phrase(ctx, queue));
        note(d, span, "the time is asked here");
        offer_property(ctx, d, queue->made);
    } else {
        d = report(ctx, span, "times are asked of %s before any wait for it", object_phrase(ctx, event));
        note_path(ctx, d, event->made, "its command is enqueued here");
    }
    remark(d, "the query fails with CL_PROFILING_INFO_NOT_AVAILABLE (-7), and leaves its result unset");
}

const Rule rule_profiling = {
    {"profiling", "ordering", SEVERITY_WARNING, "Times that are unavailable, or that measure the wrong thing",
     .runs_live = true},
    .on_clock = check_host_timer,
    .on_call = on_call,
};
