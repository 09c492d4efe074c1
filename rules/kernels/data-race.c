// data-race: two work-items touch the same bytes, one of them writing, with nothing to order them.
#include "rules/faults.h"

static void on_fault(RuleContext *ctx, const KernelFault *fault)
{
    const Fault *seen = fault->seen;
    if (seen->kind != FAULT_RACE)
        return;
    Diagnostic *d = report_fault(ctx, fault, "work-items of kernel '%s' race on %s", seen->kernel,
                                 fault_object_phrase(ctx, fault));
    const char *other = fault_item_phrase(ctx, fault, &seen->other);
    label(d, "%s %s %s", fault_item_phrase(ctx, fault, &seen->access), fault_verb(&seen->access),
          fault_position_phrase(ctx, fault));
    if (fault->other.file && !span_equal(fault->other, fault->access))
        note(d, fault->other, "%s %s it here, with nothing to order the two", other,
             fault_verb(&seen->other));
    else
        remark(d, "%s %s it too, with nothing to order the two", other, fault_verb(&seen->other));
    note_fault_origins(ctx, d, fault);
    if (seen->object.space == MEMORY_LOCAL)
        remark(d, "put barrier(CLK_LOCAL_MEM_FENCE) between them, or use an atomic");
    else
        remark(d, "use an atomic, or give each its own element; barrier(CLK_GLOBAL_MEM_FENCE) orders one "
                  "group only");
}

const Rule rule_data_race = {
    {"data-race", "kernels", SEVERITY_WARNING,
     "Two work-items touch the same memory with nothing to order them", .runs_live = true},
    .on_fault = on_fault,
};
