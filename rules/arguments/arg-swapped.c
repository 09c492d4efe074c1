// arg-swapped: two arguments of one type are in each other's places, as their names and the parameters' show.
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/kernels.h"
#include "rules/phrases.h"

// The variable or member that an argument passes, or NULL.
static const IrNode *passed_object(const KernelArg *arg)
{
    const IrNode *node =
        addressed(arg->value_node) ? addressed(arg->value_node) : ir_without_casts(arg->value_node);
    return node && (node->kind == IR_VAR || node->kind == IR_MEMBER) ? node : NULL;
}

static const char *name_of(const IrNode *object)
{
    return object->kind == IR_VAR ? object->var->name : object->field->name;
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
static bool is_passed_again(const KernelArg *arg)
{
    const Site *site = site_spelling(arg->site, arg->value_span);
    return !site || !site->node || site->node->kind != IR_CALL ||
           (arg->kernel_node &&
            find_node(site->function->body, sets_it_too,
                      &(Setting){site->node, passed_object(arg), ir_without_casts(arg->kernel_node)}));
}

static bool may_be_meant(const Kernel *kernel, const KernelArg *arg)
{
    return holds_results(arg) || is_passed_again(arg) || site_suggests(arg->site, WORDS_TRANSPOSE) ||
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
    if (!other || other->is_used || !passed_object(other) || !take_one_type(slot.param, earlier.param))
        return;
    const IrNode *first = passed_object(other), *second = passed_object(arg);
    NameLikeness across = MIN(name_likeness(name_of(first), slot.param->name),
                              name_likeness(name_of(second), earlier.param->name));
    if (!across || across <= name_likeness(name_of(first), earlier.param->name) ||
        across <= name_likeness(name_of(second), slot.param->name) || may_be_meant(slot.kernel, arg) ||
        may_be_meant(slot.kernel, other) || flows_into(slot, arg, earlier) ||
        flows_into(earlier, other, slot))
        return;
    Diagnostic *d = report(ctx, other->value_span, "%s is given '%s', and its '%s' is given '%s'",
                           slot_phrase(ctx, earlier), name_of(first), slot.param->name, name_of(second));
    note(d, arg->value_span, "the other one is set here");
    note_param(d, earlier);
    remark(d, "both have one type, so no call fails, and the kernel computes with the wrong values");
    if (!spelling(ctx, first) || !spelling(ctx, second) || first->type->size != second->type->size ||
        site_spelling(other->site, other->value_span)->function !=
            site_spelling(arg->site, arg->value_span)->function)
        return;
    Fix *fix = unsafe_fix(d, "swap the two");
    fix_replace(fix, first->span, "%s", spelling(ctx, second));
    fix_replace(fix, second->span, "%s", spelling(ctx, first));
}

static void on_call(RuleContext *ctx, const Call *call)
{
    if (call->function->action != ACTION_SET_ARG)
        return;
    const Argument *value =
        call_argument(call, call_argument(call, ROLE_ARG_VALUE) ? ROLE_ARG_VALUE : ROLE_SVM_PTR);
    KernelArg arg = {call->site, argument_item(value, 0), .value_span = value->span,
                     .value_node = value->node, .kernel_node = call_argument(call, ROLE_KERNEL)->node};
    ArgSlot slot = passed_object(&arg) ? call_slot(call) : (ArgSlot){0};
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
