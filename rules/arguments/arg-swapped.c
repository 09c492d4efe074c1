// arg-swapped: two arguments of one type are in each other's places, as their names and the parameters' show.
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/kernels.h"
#include "rules/phrases.h"

#include <string.h>

// A variable, a member or a getter's call that an argument passes, and the call that spells it.
typedef struct {
    const IrNode *node; // NULL for anything else
    const Site *site;
} Named;

static bool is_getter(const IrNode *node)
{
    return node->kind == IR_CALL && node->count == 2 && ir_callee(node) &&
           ir_callee(node)->kind == FUNCTION_METHOD && !ir_callee(node)->is_library;
}

static Named named(const IrNode *node, const Site *site)
{
    node = addressed(node) ? addressed(node) : ir_without_casts(node);
    if (!node || !(node->kind == IR_VAR || node->kind == IR_MEMBER || is_getter(node)))
        return (Named){0};
    return (Named){node, site_spelling(site, node->span)};
}

// A helper or a loop over a table has one name for all that it passes, so the names are found behind it.
static void find_names(const KernelArg *first, const KernelArg *second, Named *a, Named *b)
{
    *a = named(first->value_node, first->site);
    *b = named(second->value_node, second->site);
    if (a->node == b->node && first->value_origin != second->value_origin) {
        *a = named(first->value_origin, first->site);
        *b = named(second->value_origin, second->site);
    }
    while (a->node && a->node == b->node && a->site && b->site) {
        *a = named(given_by_caller(a->site, a->node), a->site->caller);
        *b = named(given_by_caller(b->site, b->node), b->site->caller);
    }
}

static const char *name_of(Named object)
{
    const IrNode *node = object.node;
    if (node->kind != IR_CALL)
        return node->kind == IR_VAR ? node->var->name : node->field->name;
    const char *colon = strrchr(ir_callee(node)->name, ':');
    return colon ? colon + 1 : ir_callee(node)->name;
}

static bool take_one_type(const Param *a, const Param *b)
{
    return a && b && a->kind == b->kind &&
           (a->kind == PARAM_IMAGE || (a->data && b->data && a->data->name == b->data->name));
}

// Kernels that pass results back and forth, or that transpose them, get their names crossed on purpose.
static bool holds_results(const KernelArg *arg)
{
    const Object *memory = value_object_of(arg->value, HANDLE_MEM);
    return memory && (!object_is_private(memory) || memory_storage(memory)->last_launch);
}

typedef struct {
    const IrNode *call, *object, *kernel;
} Setting;

static bool is_same(const IrNode *node, const void *expression)
{
    return same_expression(node, expression);
}

static bool sets_it_too(const IrNode *node, const void *data)
{
    const Setting *setting = data;
    return node->kind == IR_CALL && node != setting->call && ir_callee(node) == ir_callee(setting->call) &&
           find_node(node, is_same, setting->object) && find_node(node, is_same, setting->kernel);
}

// A function that gives a kernel the same variable in two places has both orders in mind.
static bool is_passed_again(const KernelArg *arg, Named object)
{
    const Site *site = object.site;
    return site && site->node && site->node->kind == IR_CALL && arg->kernel_node &&
           find_node(site->function->body, sets_it_too,
                     &(Setting){site->node, object.node, ir_without_casts(arg->kernel_node)});
}

static bool may_be_meant(const Kernel *kernel, const KernelArg *arg, Named object)
{
    return holds_results(arg) || is_passed_again(arg, object) || site_suggests(arg->site, WORDS_TRANSPOSE) ||
           mentions_word(kernel->name, WORDS_TRANSPOSE);
}

// An input that has its data and an output make sense, whatever they are called.
static bool flows_into(ArgSlot from, const KernelArg *input, ArgSlot to)
{
    const Usage *usage = from.kernel->signature->usage;
    const Object *memory = value_object_of(input->value, HANDLE_MEM);
    return memory && memory_storage(memory)->is_written &&
           (!usage || (!usage->params[from.index].may_write && usage->params[to.index].may_write));
}

static void check_pair(RuleContext *ctx, ArgSlot slot, const KernelArg *arg, ArgSlot earlier)
{
    const KernelArg *other = kernel_arg(slot.kernel, earlier.index);
    if (!other || other->is_used || !take_one_type(slot.param, earlier.param))
        return;
    Named first, second;
    find_names(other, arg, &first, &second);
    if (!first.node || !second.node)
        return;
    NameLikeness across = MIN(name_likeness(name_of(first), slot.param->name),
                              name_likeness(name_of(second), earlier.param->name));
    if (!across || across <= name_likeness(name_of(first), earlier.param->name) ||
        across <= name_likeness(name_of(second), slot.param->name) ||
        may_be_meant(slot.kernel, arg, second) || may_be_meant(slot.kernel, other, first) ||
        flows_into(slot, arg, earlier) || flows_into(earlier, other, slot))
        return;
    Diagnostic *d = report(ctx, first.node->span, "%s is given '%s', and its '%s' is given '%s'",
                           slot_phrase(ctx, earlier), name_of(first), slot.param->name, name_of(second));
    note(d, second.node->span, "the other one is set here");
    note_param(d, earlier);
    remark(d, "both have one type, so no call fails, and the kernel computes with the wrong values");
    const char *a = spelling(ctx, first.node), *b = spelling(ctx, second.node);
    if (!a || !b || first.node->type->size != second.node->type->size || !first.site || !second.site ||
        first.site->function != second.site->function)
        return;
    Fix *fix = unsafe_fix(d, "swap the two");
    fix_replace(fix, first.node->span, "%s", b);
    fix_replace(fix, second.node->span, "%s", a);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    if (call->function->action != ACTION_SET_ARG)
        return;
    const Argument *value =
        call_argument(call, call_argument(call, ROLE_ARG_VALUE) ? ROLE_ARG_VALUE : ROLE_SVM_PTR);
    KernelArg arg = {call->site, argument_item(value, 0), .value_node = value->node,
                     .value_origin = value->value.origin,
                     .kernel_node = call_argument(call, ROLE_KERNEL)->node};
    ArgSlot slot = value->node ? call_slot(call) : (ArgSlot){0};
    if (!slot.param || slot.kernel->was_launched)
        return;
    for (uint32_t i = 0; i < slot.kernel->args.count; i++)
        if (i != slot.index)
            check_pair(ctx, slot, &arg, arg_slot(slot.kernel, i));
}

const Rule rule_arg_swapped = {
    {"arg-swapped", "arguments", SEVERITY_WARNING, "Two arguments of one type are in each other's places"},
    .on_call = on_call,
};
