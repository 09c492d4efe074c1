// kernel-slip: code that compiles, and does not do what it seems to.
#include "rules/hazards.h"
#include "rules/phrases.h"

static void report_cut(RuleContext *ctx, const Hazard *hazard)
{
    Diagnostic *d =
        report(ctx, hazard->cause, "'%s' is a '%s', which is too narrow for this launch of kernel '%s'",
               hazard->name, hazard->var->type->spelling, hazard->signature->name);
    label(d, "%s stores %s in it", party_phrase(ctx, hazard, &hazard->first),
          count_phrase(ctx, hazard->first.offset));
    note_launch(ctx, d, hazard, &hazard->first);
    remark(d,
           "the value wraps around, so some elements are done twice and others never: use 'int' or 'size_t'");
}

static void on_hazard(RuleContext *ctx, const Hazard *hazard)
{
    if (hazard->kind == HAZARD_CUT)
        report_cut(ctx, hazard);
    else if (hazard->kind == HAZARD_SLIP)
        report(ctx, hazard->first.at.span, "%s", hazard->name);
}

const Rule rule_kernel_slip = {
    {"kernel-slip", "kernels", SEVERITY_WARNING, "A kernel compiles, but does not mean what it seems to",
     .runs_live = true},
    .on_hazard = on_hazard,
};
