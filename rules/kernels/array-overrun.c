// array-overrun: an index past a private, __local or __constant array of fixed size.
#include "rules/faults.h"
#include "rules/hazards.h"
#include "rules/phrases.h"

static void on_fault(RuleContext *ctx, const KernelFault *fault)
{
    report_overrun_seen(ctx, fault, OVERRUN_OF_VARIABLE);
}

static void on_hazard(RuleContext *ctx, const Hazard *hazard)
{
    // A host's group that outgrows the array is the launch's fault, which work-size reports.
    if (hazard->kind != HAZARD_OVERRUN || (ctx->site && hazard->is_group_too_large))
        return;
    const Party *access = &hazard->first;
    Diagnostic *d =
        report(ctx, access->at.span, "kernel '%s' %s %s of %s", hazard->signature->name, party_verb(access),
               access->offset < 0 ? "before the start" : "past the end", memory_phrase(ctx, hazard));
    label(d, "%s %s %s", party_phrase(ctx, hazard, access), party_verb(access),
          position_phrase(ctx, hazard, access));
    note(d, hazard->cause, "it has %s, as '%s'", bytes_phrase(ctx, number_of((int64_t)hazard->size)),
         hazard->var->type->spelling);
    note_launch(ctx, d, hazard, access);
    remark(
        d,
        "the access lands in other memory, with no error: enlarge the array, or mend the index or its guard");
}

const Rule rule_array_overrun = {
    {"array-overrun", "kernels", SEVERITY_ERROR, "A kernel's index lies outside an array of fixed size",
     .runs_live = true},
    .on_fault = on_fault,
    .on_hazard = on_hazard,
};
