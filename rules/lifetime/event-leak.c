// event-leak: an event whose last handle is lost while it still has a reference.
#include "rules/lifetime/leaks.h"

static void on_loss(RuleContext *ctx, const Loss *loss)
{
    if (loss->object->kind == HANDLE_EVENT)
        judge_loss(ctx, loss);
}

static void on_end(RuleContext *ctx)
{
    judge_exit(ctx, true);
}

static void on_break_off(RuleContext *ctx)
{
    judge_break_off(ctx, true);
}

const Rule rule_event_leak = {
    {"event-leak", "lifetime", SEVERITY_WARNING, "An event whose last handle is lost before it is released",
     .runs_live = true},
    .judges_clean_up = true,
    .on_loss = on_loss,
    .on_exit = on_end,
    .on_break_off = on_break_off,
};
