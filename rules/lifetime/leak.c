// leak: an object whose last handle is lost while it still has a reference.
#include "rules/lifetime/forgotten.h"
#include "rules/lifetime/leaks.h"

static void on_loss(RuleContext *ctx, const Loss *loss)
{
    if (loss->object->kind != HANDLE_EVENT)
        judge_loss(ctx, loss);
}

static void on_end(RuleContext *ctx)
{
    judge_exit(ctx, false);
}

static void on_break_off(RuleContext *ctx)
{
    judge_break_off(ctx, false);
}

const Rule rule_leak = {
    {"leak", "lifetime", SEVERITY_WARNING, "An object whose last handle is lost before it is released",
     .runs_live = true},
    .judges_clean_up = true,
    .on_function = judge_clean_up,
    .on_loss = on_loss,
    .on_exit = on_end,
    .on_break_off = on_break_off,
};
