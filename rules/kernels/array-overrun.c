// array-overrun: an index past a private, __local or __constant array of fixed size.
#include "rules/faults.h"

static void on_fault(RuleContext *ctx, const KernelFault *fault)
{
    report_overrun_seen(ctx, fault, OVERRUN_OF_VARIABLE);
}

const Rule rule_array_overrun = {
    {"array-overrun", "kernels", SEVERITY_ERROR, "A kernel's index lies outside an array of fixed size",
     .runs_live = true},
    .on_fault = on_fault,
};
