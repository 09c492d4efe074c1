// uninitialized-value: a kernel reads its own memory before anything is stored in it.
#include "rules/faults.h"
#include "rules/hazards.h"

static void on_fault(RuleContext *ctx, const KernelFault *fault)
{
    report_unwritten_seen(ctx, fault, true);
}

static void on_hazard(RuleContext *ctx, const Hazard *hazard)
{
    if (hazard->kind != HAZARD_UNSET)
        return;
    Diagnostic *d = report(ctx, hazard->first.at.span, "kernel '%s' uses %s before anything is stored in it",
                           hazard->signature->name, memory_phrase(ctx, hazard));
    note(d, hazard->cause, "it starts with whatever was left there");
    note_launch(ctx, d, hazard, &hazard->first);
    remark(d, hazard->space == SPACE_LOCAL ? "let the group fill it first, and then meet at a barrier"
                                           : "give it a value first");
}

const Rule rule_uninitialized_value = {
    {"uninitialized-value", "kernels", SEVERITY_WARNING,
     "A kernel reads a variable or __local memory before it is set", .runs_live = true},
    .on_fault = on_fault,
    .on_hazard = on_hazard,
};
