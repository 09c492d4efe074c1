// arg-index: an argument index past the kernel's last parameter.
#include "rules/kernels.h"
#include "rules/phrases.h"

#include <CL/cl.h>

static void on_call(RuleContext *ctx, const Call *call)
{
    if (call->function->action != ACTION_SET_ARG)
        return;
    ArgSlot slot = call_slot(call);
    const Signature *signature = slot.kernel ? slot.kernel->signature : NULL;
    if (!signature || slot.index < signature->param_count)
        return;
    Diagnostic *d =
        report(ctx, argument_span(call, ROLE_ARG_INDEX), "%s has no argument %" PRId64 ": it takes %u",
               kernel_phrase(ctx, slot.kernel), slot.index, signature->param_count);
    note(d, signature->span, "its parameters are numbered from 0");
    remark_fails_with(d, CL_INVALID_ARG_INDEX);
}

const Rule rule_arg_index = {
    {"arg-index", "arguments", SEVERITY_ERROR, "An argument index past the kernel's last parameter",
     .runs_live = true},
    .on_call = on_call,
};
