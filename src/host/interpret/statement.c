// A jump sets the machine's flow, and each statement unwinds until one of them is its target.
#include "host/interpret/statement.h"

#include "host/interpret/arithmetic.h"
#include "host/interpret/branch.h"
#include "host/interpret/expression.h"
#include "host/interpret/initialize.h"
#include "host/interpret/loop.h"
#include "host/interpret/lvalue.h"
#include "host/memory/join.h"
#include "host/memory/lifetime.h"
#include "host/memory/references.h"
#include "host/memory/variables.h"
#include "host/opencl/status.h"

enum { MAX_BACKWARD_JUMPS = 2 };

typedef struct {
    const IrNode *goal; // an IR_CASE, or an IR_GOTO whose label is sought
    const IrNode *found;
    Survey *survey;
} LabelSearch;

static bool find_label(const IrNode *node, void *data)
{
    LabelSearch *search = data;
    if (node == search->goal
            ? node->kind != IR_GOTO
            : node->kind == IR_LABEL && search->goal->kind == IR_GOTO && node->label == search->goal->label)
        search->found = node;
    return !search->found && node->kind >= IR_BLOCK &&
           node_traits(search->survey, node).flags & TRAIT_HAS_LABEL;
}

static const IrNode *label_within(const Machine *m, const IrNode *node, const IrNode *goal)
{
    LabelSearch search = {goal, .survey = m->world->survey};
    ir_walk(node, find_label, &search);
    return search.found;
}

static uint32_t child_with_label(const Machine *m, const IrNode *node, const IrNode *goal)
{
    uint32_t index = 0;
    while (index < node->count && !label_within(m, node->children[index], goal))
        index++;
    return index;
}

static void execute_children(Machine *m, const IrNode *block, uint32_t end)
{
    const IrNode *statement = m->frame->statement;
    uint32_t index = m->entering ? child_with_label(m, block, m->entering) : 0;
    for (int backward_jumps = 0; index < end && is_running(m);) {
        m->frame->statement = block->children[index];
        execute(m, block->children[index++]);
        uint32_t target = m->flow == FLOW_GOTO ? child_with_label(m, block, m->jump) : end;
        if (target >= end)
            continue;
        m->flow = target < index && ++backward_jumps > MAX_BACKWARD_JUMPS ? FLOW_STOP : FLOW_NEXT;
        m->entering = label_within(m, block->children[target], m->jump);
        index = target;
    }
    m->frame->statement = statement;
}

static void execute_block(Machine *m, const IrNode *block)
{
    Scope scope = open_scope(m);
    execute_children(m, block, block->count);
    close_scope(m, scope, is_running(m) ? block : m->jump);
}

Value execute_for_value(Machine *m, const IrNode *block)
{
    const IrNode *last = block->count ? block->children[block->count - 1] : NULL;
    bool has_value = last && last->kind < IR_BLOCK;
    execute_children(m, block, block->count - has_value);
    return has_value ? evaluate(m, last) : unknown_value();
}

Value test_condition(Machine *m, const IrNode *condition)
{
    Scope scope = open_scope(m);
    Value value = as_condition(m, evaluate(m, condition));
    close_temporaries(m, scope, condition);
    return value;
}

// Runs a statement that may or may not run. Whatever a jump in it would have skipped is weak as well.
static void execute_weakly(Machine *m, const IrNode *node)
{
    uint32_t weak_before = m->weak_before;
    m->weak_before = m->serial;
    execute(m, node);
    survive_exit(m);
    if (has_ended(m))
        return;
    m->may_have_broken |= m->flow == FLOW_BREAK;
    m->frame->may_have_returned |= m->flow == FLOW_RETURN || m->flow == FLOW_GOTO;
    m->may_have_continued |= m->flow == FLOW_CONTINUE;
    m->flow = FLOW_NEXT;
    m->entering = NULL;
    if (m->may_have_broken || m->may_have_continued)
        return;
    m->weak_before = MAX(weak_before, m->frame->may_have_returned ? m->frame->first_serial : 0);
}

static void execute_if(Machine *m, const IrNode *node)
{
    const IrNode *yes = ir_child(node, 1), *no = ir_child(node, 2);
    if (m->entering) {
        execute(m, label_within(m, yes, m->entering) ? yes : no);
        return;
    }
    Truth truth = decide(m, &(Branch){node, test_condition(m, node->children[0]), yes, no});
    if (truth != TRUTH_UNKNOWN) {
        execute(m, truth == TRUTH_YES ? yes : no);
        return;
    }
    execute_weakly(m, yes);
    execute_weakly(m, no);
}

Breakable enter_breakable(Machine *m, const IrNode *node)
{
    Breakable outer = {m->weak_before, m->frame->forks, m->may_have_broken, m->may_have_continued};
    m->frame->forks &= (flags_of(m, node) & TRAIT_OPENCL) != 0;
    m->may_have_broken = m->may_have_continued = false;
    return outer;
}

void leave_breakable(Machine *m, Breakable outer)
{
    if (m->flow == FLOW_BREAK)
        m->flow = FLOW_NEXT;
    m->frame->forks = outer.forks;
    m->may_have_broken = outer.may_have_broken;
    m->may_have_continued = outer.may_have_continued;
    // A function that has to do with OpenCL goes on as the path that did not return.
    if (outer.forks && m->flow != FLOW_RETURN)
        m->frame->may_have_returned = m->frame->has_result = false;
    m->weak_before = MAX(outer.weak_before, m->frame->may_have_returned ? m->frame->first_serial : 0);
}

static void execute_switch(Machine *m, const IrNode *node)
{
    const IrNode *body = ir_child(node, 1);
    if (!body)
        return;
    bool is_chosen = m->entering || choose_case(m, node, evaluate(m, node->children[0]), &m->entering);
    Breakable outer = enter_breakable(m, node);
    if (is_chosen) {
        m->frame->forks = outer.forks;
        if (m->entering)
            execute(m, body);
    } else {
        m->entering = NULL;
        m->doubts++;
        for (uint32_t i = 0; i < body->count; i++)
            execute_weakly(m, body->children[i]);
    }
    m->entering = NULL;
    // A `continue` belongs to the loop around the switch, whose pass is weak from here on.
    if (m->may_have_continued) {
        outer.may_have_continued = true;
        outer.weak_before = m->weak_before;
    }
    leave_breakable(m, outer);
}

// Calls succeed, so no handler runs.
static void execute_try(Machine *m, const IrNode *node)
{
    const Status *before = m->statuses;
    execute(m, node->children[0]);
    excuse_expected_exceptions(m, node, before);
}

static void execute_return(Machine *m, const IrNode *node)
{
    Frame *frame = m->frame;
    const IrNode *source = ir_child(node, 0);
    const IrType *type = frame->function->result;
    if (source && !is_scalar(type)) {
        mark_as_moved(m, source);
        initialize(m, frame->result, type, source);
    } else if (source) {
        Value value = type->kind == TYPE_REFERENCE ? locate(m, source) : evaluate(m, source);
        value = frame->has_result ? join_values(m, frame->result, value, type) : value;
        // The caller lets go of this hold once it has the value.
        value.is_wrapped |= value.kind == VALUE_HANDLE && type->kind == TYPE_RECORD;
        add_holder(m, value, NULL);
        frame->result = value;
        frame->has_result = true;
    }
}

static void jump(Machine *m, const IrNode *node, Flow flow)
{
    if (is_running(m)) {
        m->flow = flow;
        m->jump = node;
    }
}

static void execute_simple(Machine *m, const IrNode *node)
{
    Scope scope = open_scope(m);
    if (node->kind == IR_DECLARE)
        declare_variable(m, node);
    else if (node->kind == IR_RETURN)
        execute_return(m, node);
    else
        evaluate(m, node);
    // A reference keeps its temporary alive.
    if (node->kind == IR_DECLARE && node->var->type->kind == TYPE_REFERENCE)
        keep_temporaries(m, scope);
    close_temporaries(m, scope, node);
    if (node->kind == IR_RETURN)
        jump(m, node, FLOW_RETURN);
}

void execute(Machine *m, const IrNode *node)
{
    if (!node || !take_step(m))
        return;
    switch (node->kind) {
    case IR_BLOCK:
        execute_block(m, node);
        break;
    case IR_IF:
        execute_if(m, node);
        break;
    case IR_LOOP:
    case IR_DO:
    case IR_FOR_EACH:
        execute_loop(m, node);
        break;
    case IR_SWITCH:
        execute_switch(m, node);
        break;
    case IR_CASE:
    case IR_LABEL:
        m->entering = m->entering == node ? NULL : m->entering;
        execute(m, ir_child(node, node->kind == IR_CASE));
        break;
    case IR_GOTO:
        jump(m, node, FLOW_GOTO);
        break;
    case IR_BREAK:
        jump(m, node, FLOW_BREAK);
        break;
    case IR_CONTINUE:
        jump(m, node, FLOW_CONTINUE);
        break;
    case IR_TRY:
        execute_try(m, node);
        break;
    default:
        execute_simple(m, node);
    }
}
