// not-finite: the first launch that stores a NaN or an infinity.
#include "rules/faults.h"

static void on_fault(RuleContext *ctx, const KernelFault *fault)
{
    const Fault *seen = fault->seen;
    if (seen->kind != FAULT_NOT_FINITE)
        return;
    Diagnostic *d = report_fault(ctx, fault, "kernel '%s' stores %s in %s", seen->kernel,
                                 seen->detail ? "a NaN" : "an infinity", fault_object_phrase(ctx, fault));
    label(d, "%s stores it in %s", fault_item_phrase(ctx, fault, &seen->access),
          fault_position_phrase(ctx, fault));
    note_fault_origins(ctx, d, fault);
    remark(d, "no earlier launch stored one, so it arose in this kernel or came from the host");
}

const Rule rule_not_finite = {
    {"not-finite", "kernels", SEVERITY_WARNING,
     "A kernel stores the run's first NaN or infinity (on request)", .runs_live = true},
    .on_fault = on_fault,
};
