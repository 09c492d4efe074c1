// uninitialized-value: a kernel reads its own memory before anything is stored in it.
#include "rules/faults.h"

static void on_fault(RuleContext *ctx, const KernelFault *fault)
{
    report_unwritten_seen(ctx, fault, true);
}

const Rule rule_uninitialized_value = {
    {"uninitialized-value", "kernels", SEVERITY_WARNING,
     "A kernel reads a variable or __local memory before it is set", .runs_live = true},
    .on_fault = on_fault,
};
