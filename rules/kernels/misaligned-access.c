// misaligned-access: an access at an address that is no multiple of its type's alignment.
#include "rules/faults.h"

static void on_fault(RuleContext *ctx, const KernelFault *fault)
{
    const Fault *seen = fault->seen;
    if (seen->kind != FAULT_MISALIGNED)
        return;
    const char *verb = fault_verb(&seen->access);
    Diagnostic *d =
        report_fault(ctx, fault, "kernel '%s' %s %s at an address that is no multiple of %" PRIu64,
                     seen->kernel, verb, fault_object_phrase(ctx, fault), seen->detail);
    label(d, "%s %s %s", fault_item_phrase(ctx, fault, &seen->access), verb,
          fault_position_phrase(ctx, fault));
    note_fault_origins(ctx, d, fault);
    remark(d, "a GPU fails or drops the low bits of the address: use vloadn and vstoren");
}

const Rule rule_misaligned_access = {
    {"misaligned-access", "kernels", SEVERITY_WARNING,
     "A kernel uses a pointer that is not aligned for its type", .runs_live = true},
    .on_fault = on_fault,
};
