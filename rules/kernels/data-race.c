// data-race: two work-items touch the same bytes, one of them writing, with nothing to order them.
#include "fix/edits.h"
#include "rules/faults.h"
#include "rules/hazards.h"
#include "rules/phrases.h"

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

static const char *fence_of(const Hazard *race)
{
    return race->space == SPACE_LOCAL ? "CLK_LOCAL_MEM_FENCE" : "CLK_GLOBAL_MEM_FENCE";
}

static void offer_fence(RuleContext *ctx, Diagnostic *d, const Hazard *race)
{
    const IrNode *call = race->weak_barrier.node;
    const char *flags = span_text(ctx, call->children[1]->span);
    note(d, race->weak_barrier.at.span, "this barrier does not order %s memory: it lacks %s",
         race->space == SPACE_LOCAL ? "__local" : "__global", fence_of(race));
    if (!is_editable(race, call) || (!g_str_equal(flags, "0") && !g_str_has_prefix(flags, "CLK_")))
        return;
    Span span = call->children[1]->span;
    span.in_macro = false;
    fix_replace(safe_fix(d, "add the fence"), span, "%s%s%s", *flags == '0' ? "" : flags,
                *flags == '0' ? "" : " | ", fence_of(race));
}

// `x += n;` or `x++;`, of a 32-bit integer.
static void offer_atomic(RuleContext *ctx, Diagnostic *d, const Hazard *race)
{
    const IrNode *target = race->second.node;
    remark(d, "use an atomic, or give each work-item its own element");
    if (!d || !is_editable(race, target) || target->type->kind != TYPE_INT || target->type->size != 4 ||
        target->kind != IR_INDEX)
        return;
    const IrNode *update = statement_of(ctx->sources, race->second.at.function, target).node;
    if (!update || (update->kind != IR_ASSIGN && update->kind != IR_UNARY) || ir_child(update, 0) != target ||
        !spelling(ctx, target))
        return;
    bool adds = update->op == OP_ADD || update->op == OP_PRE_INCREMENT || update->op == OP_POST_INCREMENT;
    const char *amount =
        update->kind == IR_ASSIGN ? spelling(ctx, ir_without_casts(update->children[1])) : "1";
    if (amount && (update->kind == IR_UNARY ||
                   ((adds || update->op == OP_SUB) && update->children[1]->type->kind == TYPE_INT)))
        fix_replace(unsafe_fix(d, "make it atomic"), update->span, "atomic_%s(&%s, %s)", adds ? "add" : "sub",
                    spelling(ctx, target), amount);
}

static void offer_barrier(RuleContext *ctx, Diagnostic *d, const Hazard *race)
{
    const ProgramPoint *at = &race->second.at;
    if (at->statement == race->first.at.statement) {
        remark(d, "the group must meet at barrier(%s) between the two: after each pass, or after the read",
               fence_of(race));
        return;
    }
    remark(d, "put barrier(%s) between them, where the whole group passes", fence_of(race));
    if (d && is_editable(race, at->statement))
        fix_insert(unsafe_fix(d, "add the barrier"), ctx->sources,
                   statement_of(ctx->sources, at->statement_function, at->statement),
                   arena_printf(ctx->arena, "barrier(%s);", fence_of(race)), NULL);
}

static void offer_cure(RuleContext *ctx, Diagnostic *d, const Hazard *race)
{
    const Party *first = &race->first, *second = &race->second;
    if (first->kind == ACCESS_COPY)
        remark(d, "call wait_group_events before the memory is used");
    else if (first->node == second->node && second->reads)
        offer_atomic(ctx, d, race);
    else if (first->node == second->node)
        remark(d, "which value stays is left to chance: give each its own element, or let only one store");
    else if (race->is_across_groups)
        remark(d, "no barrier orders two groups: write to another buffer, or do the second step in a second "
                  "launch");
    else if (race->weak_barrier.node)
        offer_fence(ctx, d, race);
    else
        offer_barrier(ctx, d, race);
}

static void on_hazard(RuleContext *ctx, const Hazard *race)
{
    if (race->kind != HAZARD_RACE)
        return;
    const Party *first = &race->first, *second = &race->second;
    Diagnostic *d = report(ctx, second->at.span, "%s of kernel '%s' race on %s",
                           race->is_across_groups ? "work-groups" : "work-items", race->signature->name,
                           memory_phrase(ctx, race));
    label(d, "%s %s %s", party_phrase(ctx, race, second), party_verb(second),
          position_phrase(ctx, race, second));
    const char *other = party_phrase(ctx, race, first);
    if (race->is_of_data)
        remark(d, "%s updates it too whenever their data agrees, and one of the counts is lost", other);
    else if (span_equal(first->at.span, second->at.span))
        remark(d, "%s %s it too, with nothing to order the two", other, party_verb(first));
    else
        note(d, first->at.span, "%s %s it here, with nothing to order the two", other, party_verb(first));
    if (!span_equal(first->at.call, second->at.call))
        note(d, first->at.call, "that happens within this call");
    note_launch(ctx, d, race, second);
    if (race->is_shared)
        remark(d, "the launch passes this buffer for more than one parameter");
    offer_cure(ctx, d, race);
}

const Rule rule_data_race = {
    {"data-race", "kernels", SEVERITY_WARNING,
     "Two work-items touch the same memory with nothing to order them", .runs_live = true},
    .on_fault = on_fault,
    .on_hazard = on_hazard,
};
