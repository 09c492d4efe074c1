// arg-overwritten: one index set twice with no launch between, or set on another kernel than its neighbours.
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/kernels.h"
#include "rules/phrases.h"

// Whether the node runs one of the two calls more or less often than the other.
static bool parts_them(const IrNode *node, const void *data)
{
    const Site *const *sites = data;
    bool is_control =
        is_loop(node) || node->kind == IR_IF || node->kind == IR_SWITCH || node->kind == IR_CONDITIONAL;
    for (uint32_t i = 1; is_control && !node->span.in_macro && i < node->count; i++) {
        const IrNode *part = node->children[i];
        if (part && span_holds(part->span, sites[0]->span) != span_holds(part->span, sites[1]->span))
            return true;
    }
    return false;
}

// A default that a branch, a loop or another function replaces is no mistake.
static bool are_one_sequence(const Site *first, const Site *second)
{
    if (!first || !second || first->function != second->function || first->span.begin >= second->span.begin)
        return false;
    if (first->caller && second->caller && first->caller->place != second->caller->place)
        return false;
    return !find_node(first->function->body, parts_them, (const Site *[]){first, second});
}

static bool is_written_branch(const IrNode *node)
{
    return (node->kind == IR_IF || node->kind == IR_SWITCH) && !node->span.in_macro;
}

// A loop that sets one buffer after another in the same place, and launches none of them.
static bool replaces_last_pass(const Call *call, const KernelArg *earlier)
{
    const Object *old = value_object_of(earlier->value, HANDLE_MEM);
    const Object *next = value_object_of(argument_item(call_argument(call, ROLE_ARG_VALUE), 0), HANDLE_MEM);
    const IrNode *loop = call->site->loop;
    return loop && loop == earlier->site->loop && old && next && old != next && old->made && next->made &&
           span_holds(loop->span, call->site->span) && !find_where(loop, is_written_branch);
}

static bool is_next_unset(ArgSlot slot)
{
    return arg_slot(slot.kernel, slot.index + 1).param && !kernel_arg(slot.kernel, slot.index + 1);
}

// The later parameter, with no value yet, that the call's variable is named after; else -1.
static int64_t namesake_index(const Call *call, ArgSlot slot)
{
    const Argument *value = call_argument(call, ROLE_ARG_VALUE);
    const IrNode *object = value ? addressed(value->node) : NULL;
    if (!slot.param || !object || object->kind != IR_VAR ||
        name_likeness(object->var->name, slot.param->name))
        return -1;
    for (uint32_t i = slot.index + 1; i < slot.kernel->signature->param_count; i++)
        if (!kernel_arg(slot.kernel, i) &&
            name_likeness(object->var->name, slot.kernel->signature->params[i].name) == NAMES_MATCH)
            return i;
    return -1;
}

// A run shows no code, so there the next parameter must be left without a value.
static bool is_mistake(const Call *call, ArgSlot slot, const KernelArg *earlier)
{
    if (earlier->is_used)
        return false;
    if (earlier->site->place == call->site->place)
        return replaces_last_pass(call, earlier);
    // A buffer that has been replaced has to be set again.
    if (value_object(earlier->value) && object_is_released(earlier->value.object))
        return false;
    if (call->is_live)
        return is_next_unset(slot) && !slot.kernel->was_launched;
    if (namesake_index(call, slot) >= 0)
        return true;
    const Argument *index = call_argument(call, ROLE_ARG_INDEX);
    return index->node && are_one_sequence(site_spelling(earlier->site, earlier->index_span),
                                           site_spelling(call->site, index->span));
}

static void check_repeat(RuleContext *ctx, const Call *call)
{
    ArgSlot slot = call_slot(call);
    const KernelArg *earlier = slot.kernel ? kernel_arg(slot.kernel, slot.index) : NULL;
    if (!earlier || !is_mistake(call, slot, earlier))
        return;
    const Argument *index = call_argument(call, ROLE_ARG_INDEX);
    Diagnostic *d =
        report(ctx, index->span, "%s is set twice, with no launch between", slot_phrase(ctx, slot));
    note(d, earlier->value_span,
         earlier->site->place == call->site->place ? "the value from the loop's last pass is never used"
                                                   : "this value is never used");
    const IrNode *literal = ir_without_casts(index->node);
    if (!literal || literal->kind != IR_INT || earlier->site->place == call->site->place)
        return;
    int64_t namesake = namesake_index(call, slot);
    if (namesake > slot.index + 1)
        fix_replace(unsafe_fix(d, "set the argument of that name"), literal->span, "%" PRId64, namesake);
    else if (is_next_unset(slot))
        fix_replace(unsafe_fix(d, "set the next argument"), literal->span, "%" PRId64, slot.index + 1);
}

static bool lies_between(const KernelArg *arg, Span after, Span before)
{
    return arg && arg->index_span.file == after.file && after.file == before.file &&
           after.end <= arg->index_span.begin && arg->index_span.end <= before.begin;
}

// The call on `other` that stands alone where the kernel's own is missing, or NULL.
static const KernelArg *stray_in_gap(const Kernel *kernel, uint32_t index, const Kernel *other, Span launch)
{
    const KernelArg *stray = kernel_arg(other, index), *previous = kernel_arg(kernel, index - 1);
    const KernelArg *next = kernel_arg(kernel, index + 1), *neighbour = previous ? previous : next;
    if (!stray || !neighbour || stray->site->function != neighbour->site->function)
        return NULL;
    previous = previous ? previous : kernel_arg(other, index + 1);
    Span before = next ? next->index_span : launch;
    if (!previous || !lies_between(stray, previous->index_span, before))
        return NULL;
    for (uint32_t i = 0; i < other->args.count; i++)
        if (i != index && lies_between(kernel_arg(other, i), previous->index_span, before))
            return NULL;
    return stray;
}

static void check_gap(RuleContext *ctx, const Call *call, const Kernel *kernel, uint32_t index)
{
    for (const GList *link = model_objects(ctx->model); link; link = link->next) {
        const Object *other = link->data;
        const KernelArg *stray = other->kind == HANDLE_KERNEL
                                     ? stray_in_gap(kernel, index, other->kernel, call->site->span)
                                     : NULL;
        if (!stray)
            continue;
        Diagnostic *d = report(ctx, stray->index_span, "argument %u is set on %s, amid the arguments of %s",
                               index, kernel_phrase(ctx, other->kernel),
                               other->kernel->signature == kernel->signature ? "another kernel object"
                                                                             : kernel_phrase(ctx, kernel));
        note(d, call->site->span, "that one is launched here without it");
        const KernelArg *neighbour = kernel_arg(kernel, index ? index - 1 : 1);
        const char *meant = neighbour ? spelling(ctx, neighbour->kernel_node) : NULL;
        if (meant && stray->kernel_node)
            fix_replace(unsafe_fix(d, "set it on '%s'", meant), stray->kernel_node->span, "%s", meant);
    }
}

static void on_call(RuleContext *ctx, const Call *call)
{
    if (call->function->action == ACTION_SET_ARG)
        check_repeat(ctx, call);
    const Kernel *kernel = launched_kernel(call);
    if (!kernel || !kernel->signature || kernel->has_unseen_args || call->is_live)
        return;
    for (uint32_t i = 0; i < kernel->signature->param_count - kernel->signature->optional_count; i++)
        if (!kernel_arg(kernel, i))
            check_gap(ctx, call, kernel, i);
}

const Rule rule_arg_overwritten = {
    {"arg-overwritten", "arguments", SEVERITY_WARNING, "An argument is set twice, or on the wrong kernel",
     .runs_live = true},
    .on_call = on_call,
};
