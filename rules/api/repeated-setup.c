// repeated-setup: each pass of a loop makes or builds the same context, queue or program again.
#include "rules/rule.h"

// A run shows no loops, so it takes a few repetitions to tell one.
enum { REPETITIONS_IN_A_RUN = 3 };

static void on_call(RuleContext *ctx, const Call *call)
{
    const ApiFunction *function = call->function;
    // Making a program is cheap, and needed for each new set of options; building it is the cost.
    bool builds = function->id == API_clBuildProgram;
    if ((!builds && function->result != RESULT_CONTEXT && function->result != RESULT_QUEUE) ||
        (!call->is_live && !call->site->loop) ||
        model_repetitions(ctx->model, call) < (call->is_live ? REPETITIONS_IN_A_RUN : 1))
        return;
    Diagnostic *d =
        report(ctx, call->site->span, "the same %s is %s again in each pass of a loop",
               builds ? "program" : api_handles[api_result_handle(function)].noun, builds ? "built" : "made");
    if (call->site->loop) {
        Span head = call->site->loop->span;
        head.end = head.begin + 1;
        note(d, head, "the loop is here");
    }
    remark(d,
           "this often takes longer than the work itself; do it once, before the loop, and keep the object");
}

const Rule rule_repeated_setup = {
    {"repeated-setup", "api", SEVERITY_ADVICE,
     "A context, queue or program that is made again in each pass of a loop", .runs_live = true},
    .on_call = on_call,
};
