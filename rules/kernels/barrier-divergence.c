// barrier-divergence: a barrier that only some work-items of a group reach.
#include "rules/faults.h"
#include "rules/hazards.h"

static void on_fault(RuleContext *ctx, const KernelFault *fault)
{
    const Fault *seen = fault->seen;
    if (seen->kind != FAULT_DIVERGENCE)
        return;
    Diagnostic *d = report_fault(
        ctx, fault, "only some work-items of a group of kernel '%s' reach this point, where all must meet",
        seen->kernel);
    const char *other = fault_item_phrase(ctx, fault, &seen->other);
    label(d, "%s waits here, and %s does not come", fault_item_phrase(ctx, fault, &seen->access), other);
    note(d, fault->other, "%s goes another way here", other);
    note_fault_origins(ctx, d, fault);
    remark(d,
           "the group may hang or compute nonsense: let every work-item reach it, and guard only the work");
}

static void on_hazard(RuleContext *ctx, const Hazard *hazard)
{
    if (hazard->kind != HAZARD_DIVERGENCE)
        return;
    Diagnostic *d =
        report(ctx, hazard->first.at.span, "only some work-items of a group of kernel '%s' reach this %s",
               hazard->signature->name, hazard->name);
    const char *other = party_phrase(ctx, hazard, &hazard->second);
    label(d,
          hazard->is_of_data ? "%s may wait here while %s does not come"
                             : "%s waits here, and %s does not come",
          party_phrase(ctx, hazard, &hazard->first), other);
    if (hazard->is_of_data)
        note(d, hazard->cause, "each work-item's own data decides this");
    else
        note(d, hazard->cause, "%s goes another way here", other);
    note_launch(ctx, d, hazard, &hazard->first);
    remark(d,
           "the group may hang or compute nonsense: let every work-item reach it, and guard only the work");
}

const Rule rule_barrier_divergence = {
    {"barrier-divergence", "kernels", SEVERITY_ERROR, "Only some work-items of a group reach a barrier",
     .runs_live = true},
    .on_fault = on_fault,
    .on_hazard = on_hazard,
};
