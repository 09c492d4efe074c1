// wait-list: a list of events that disagrees with its count, or that can never be satisfied.
#include "model/queue.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>

static void check_count(RuleContext *ctx, const Call *call, const Argument *list)
{
    const Argument *count = call_argument(call, ROLE_WAIT_COUNT);
    Number claimed = value_number(count->value);
    Number held = number_div(value_room(list->value), number_of(call_pointer_size(call)));
    bool only_waits = !call_argument(call, ROLE_EVENT_OUT);
    int status = only_waits ? CL_INVALID_VALUE : CL_INVALID_EVENT_WAIT_LIST;
    int64_t constant;
    if (number_is(claimed, 0) && only_waits) {
        remark_fails_with(report(ctx, count->span, "%s is asked to wait for no events", call->function->name),
                          status);
    } else if (number_is(claimed, 0) && value_is_list(list->value)) {
        Diagnostic *d = report(ctx, count->span, "a wait list is given, but its count is 0");
        remark(d,
               "the call fails with CL_INVALID_EVENT_WAIT_LIST (-57), or on a lax driver waits for nothing;\n"
               "give the count, or NULL for an empty list");
    } else if (number_constant(claimed, &constant) && constant != 0 && value_is_null(list->value)) {
        remark_fails_with(
            report(ctx, count->span, "the wait list is NULL, but its count is %" PRId64, constant), status);
    } else if (number_exceeds(claimed, held) && number_text(ctx->arena, claimed) &&
               number_text(ctx->arena, held)) {
        Diagnostic *d = report(ctx, count->span, "the count is %s, but the wait list has room for %s",
                               number_text(ctx->arena, claimed), number_text(ctx->arena, held));
        note_at(d, list->value.block->made, "the list is made here");
    }
}

static void check_items(RuleContext *ctx, const Call *call, const Argument *list)
{
    uint64_t count = call_bits(call, ROLE_WAIT_COUNT);
    for (uint32_t i = 0; i < MIN(count, list->item_count); i++) {
        Value item = list->items[i];
        if (item.kind != VALUE_UNSET && !value_is_null(item))
            continue;
        Diagnostic *d = count == 1
                            ? report(ctx, list->span, "the event to wait for was never set")
                            : report(ctx, list->span, "event %" PRIu32 " of the wait list was never set", i);
        remark(d, "a command gives its event only through its last parameter; the call %s",
               item.kind == VALUE_UNSET ? "follows a stray pointer, and can crash"
                                        : "is given NULL, and fails");
        return;
    }
}

static void report_user_event(RuleContext *ctx, const Command *user, const char *message)
{
    Diagnostic *d = report(ctx, ctx->site->span, "%s", message);
    note_made(ctx, d, user->event);
    remark(d, "only clSetUserEventStatus completes a user event, and no other thread has this one");
}

static void check_wait(RuleContext *ctx, const Call *call)
{
    const Model *model = ctx->model;
    CommandSet users = model_awaited(model) & model_user_events(model);
    // In a run another thread may complete the event, unless the program had to be stopped here.
    for (const Command *user; (!call->is_live || call->death) && (user = commands_take(model, &users));)
        if (!user->event->has_escaped)
            report_user_event(ctx, user, "this waits for ever, on a user event that nothing has completed");
}

static void check_release(RuleContext *ctx, const Object *event)
{
    if (!event || !event->event->is_user || !object_is_private(event) || event->references != 1)
        return;
    CommandSet pending = model_pending(ctx->model), own = event->event->command;
    for (const Command *command; (command = commands_take(ctx->model, &pending));)
        if (command->listed & own & commands_before(ctx->model, command)) {
            report_user_event(
                ctx, commands_take(ctx->model, &own),
                "a user event is released before it is completed, so what waits for it never runs");
            return;
        }
}

static void check_flushed(RuleContext *ctx, const Command *command)
{
    CommandSet held = command->listed & commands_before(ctx->model, command) & model_unflushed(ctx->model);
    for (const Command *other; (other = commands_take(ctx->model, &held));) {
        if (!other->queue || other->queue == command->queue || !object_is_private(other->queue))
            continue;
        // Most drivers submit commands unasked, which is why this is no error.
        Diagnostic *d = report_as(ctx, SEVERITY_WARNING, command->site->span,
                                  "this depends on an event of %s, which is never flushed",
                                  other->queue->name ? object_phrase(ctx, other->queue) : "another queue");
        note_path(ctx, d, other->site, "the event's command is enqueued here");
        if (command->site != ctx->site)
            note_at(d, ctx->site, "the host waits here");
        remark(d, "a driver may hold commands back until clFlush, and then the wait never ends");
    }
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Argument *list = call_argument(call, ROLE_WAIT_LIST), *event = call_argument(call, ROLE_EVENT);
    if (list && !call->through_bindings)
        check_count(ctx, call, list);
    if (list)
        check_items(ctx, call, list);
    if (event && call->function->action == ACTION_QUERY &&
        (event->value.kind == VALUE_UNSET || value_is_null(event->value)))
        report(ctx, event->span, "%s is queried, but was never set", quoted(ctx, event->node, "the event"));
    if (call->function->id == API_clReleaseEvent)
        check_release(ctx, call_handle(call, ROLE_EVENT));

    CommandSet awaited = model_awaited(ctx->model);
    if (!awaited)
        return;
    check_wait(ctx, call);
    if (model_command(ctx->model))
        check_flushed(ctx, model_command(ctx->model));
    for (const Command *command; (command = commands_take(ctx->model, &awaited));)
        check_flushed(ctx, command);
}

static void on_host_wait(RuleContext *ctx)
{
    HeldCallback held = model_held_callback(ctx->model);
    if (!held.site)
        return;
    Diagnostic *d =
        report_as(ctx, SEVERITY_WARNING, ctx->site->span,
                  "this waits for a callback, but %s is never flushed", object_phrase(ctx, held.queue));
    note_path(ctx, d, held.site, "the callback is set here");
    remark(d, "a driver may hold commands back until clFlush, and then the wait never ends");
}

const Rule rule_wait_list = {
    {"wait-list", "ordering", SEVERITY_ERROR, "A wait list that is malformed or can never be satisfied",
     .runs_live = true},
    .on_call = on_call,
    .on_host_wait = on_host_wait,
};
