// misaligned-access: an access at an address that is no multiple of its type's alignment.
#include "fix/edits.h"
#include "rules/faults.h"
#include "rules/hazards.h"
#include "rules/phrases.h"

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

// `x = *(float4 *)p` and `*(float4 *)p = x`, where `p` points to floats.
static void offer_vector_call(RuleContext *ctx, Diagnostic *d, const Hazard *hazard)
{
    const IrNode *access = hazard->first.node, *cast = access->children[0], *pointer = ir_without_casts(cast);
    const IrType *vector = access->type, *element = pointer->type->target;
    if (!d || !is_editable(hazard, access) || vector->kind != TYPE_VECTOR || vector->count == 3 || !element ||
        element->name != vector->target->name || !spelling(ctx, pointer))
        return;
    const char *index = access->kind == IR_INDEX ? spelling(ctx, ir_without_casts(access->children[1])) : "0";
    const IrNode *store = statement_of(ctx->sources, hazard->first.at.function, access).node;
    if (index && !hazard->first.writes)
        fix_replace(unsafe_fix(d, "use vload%" PRIu64, vector->count), access->span,
                    "vload%" PRIu64 "(%s, %s)", vector->count, index, spelling(ctx, pointer));
    else if (index && store && store->kind == IR_ASSIGN && store->op == OP_NONE &&
             store->children[0] == access && store->children[1]->kind != IR_CAST &&
             store->children[1]->type->kind == TYPE_VECTOR && spelling(ctx, store->children[1]))
        fix_replace(unsafe_fix(d, "use vstore%" PRIu64, vector->count), store->span,
                    "vstore%" PRIu64 "(%s, %s, %s)", vector->count, spelling(ctx, store->children[1]), index,
                    spelling(ctx, pointer));
}

static void report_loose_bytes(RuleContext *ctx, const Hazard *hazard)
{
    Diagnostic *d = report_as(ctx, SEVERITY_ADVICE, hazard->first.at.span,
                              "'%s' points to bytes, but is used as a type that is aligned to %" PRIu64,
                              hazard->name, hazard->alignment);
    note(d, hazard->cause, "it is declared here");
    remark(d, "a driver need align a __local argument only for its own type: declare it with the widest one");
}

static void on_hazard(RuleContext *ctx, const Hazard *hazard)
{
    if (hazard->kind == HAZARD_LOOSE_BYTES)
        report_loose_bytes(ctx, hazard);
    if (hazard->kind != HAZARD_MISALIGNED)
        return;
    const Party *access = &hazard->first;
    Diagnostic *d =
        report(ctx, access->at.span, "kernel '%s' %s %s at an address that is no multiple of %" PRIu64,
               hazard->signature->name, party_verb(access), memory_phrase(ctx, hazard), hazard->alignment);
    label(d, "%s %s %s", party_phrase(ctx, hazard, access), party_verb(access),
          position_phrase(ctx, hazard, access));
    note_launch(ctx, d, hazard, access);
    remark(d, "a GPU fails or drops the low bits of the address: use vloadn and vstoren");
    offer_vector_call(ctx, d, hazard);
}

const Rule rule_misaligned_access = {
    {"misaligned-access", "kernels", SEVERITY_WARNING,
     "A kernel uses a pointer that is not aligned for its type", .runs_live = true},
    .on_fault = on_fault,
    .on_hazard = on_hazard,
};
