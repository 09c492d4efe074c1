// crash: a run's program died in a call, or with a kernel in flight.
#include "model/command.h"
#include "rules/history.h"
#include "rules/phrases.h"

enum { MOST_NOTED = 3 };

extern const Rule rule_unchecked_status;

static const Command *next_launch(const Model *model, CommandSet *pending)
{
    const Command *command = commands_take(model, pending);
    while (command && (command->function->action != ACTION_LAUNCH || command_is_held(model, command)))
        command = commands_take(model, pending);
    return command;
}

static void on_crash(RuleContext *ctx, const Crash *crash)
{
    CommandSet pending = model_pending(ctx->model);
    const Command *launch = next_launch(ctx->model, &pending);
    if (!crash->function && !launch)
        return;
    Diagnostic *d =
        crash->function
            ? report(ctx, ctx->site->span, "the program %s in %s", crash->ending, crash->function->name)
            : report(ctx, launch->site->span, "the program %s while %s was in flight", crash->ending,
                     command_phrase(ctx, launch->function, launch->kernel_name));
    if (!d)
        return;
    d->former_rule = &rule_unchecked_status.info;
    d->comes_last = true;
    const Site *noted = crash->function ? NULL : launch->site;
    const Command *other = launch;
    for (int count = 0; other && count < MOST_NOTED; other = next_launch(ctx->model, &pending))
        if (other->site != noted) {
            note(d, other->site->span, "%s was still in flight",
                 command_phrase(ctx, other->function, other->kernel_name));
            noted = other->site;
            count++;
        }
    if (launch)
        remark(d,
               "a kernel that leaves its buffers or never ends can do this; cldiag --run --sanitize checks "
               "its accesses");
    else if (crash->was_waiting)
        remark(d, "the call was waiting for earlier commands, so the cause may be one of those");
}

const Rule rule_crash = {
    {"crash", "api", SEVERITY_ERROR, "The program died in a call, or with a kernel in flight",
     .runs_live = true},
    .on_crash = on_crash,
};
