// A jump sets the machine's flow, and each statement unwinds until one of them is its target.
#include "host/interpret/statement.h"

#include "host/interpret/arithmetic.h"
#include "host/interpret/branch.h"
#include "host/interpret/expression.h"
#include "host/interpret/initialize.h"
#include "host/interpret/loop.h"
#include "host/interpret/lvalue.h"
#include "host/interpret/weak.h"
#include "host/library/threads.h"
#include "host/memory/join.h"
#include "host/memory/lifetime.h"
#include "host/memory/references.h"
#include "host/memory/variables.h"
#include "host/opencl/status.h"

enum { MAX_BACKWARD_JUMPS = 2 };

typedef struct {
    const IrNode *goal; // an IR_CASE, or an IR_GOTO whose label is sought
    const IrNode *found;
    EffectTable *effect_table;
} LabelSearch;

static bool find_label(const IrNode *node, void *data)
{
    LabelSearch *search = data;
    if (node == search->goal
            ? node->kind != IR_GOTO
            : node->kind == IR_LABEL && search->goal->kind == IR_GOTO && node->label == search->goal->label)
        search->found = node;
    return !search->found && node->kind >= IR_BLOCK &&
           node_effects(search->effect_table, node).flags & EFFECT_HAS_LABEL;
}

static const IrNode *label_within(const Machine *m, const IrNode *node, const IrNode *goal)
{
    LabelSearch search = {goal, .effect_table = m->world->effect_table};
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
    uint32_t index = m->control.entering ? child_with_label(m, block, m->control.entering) : 0;
    for (int backward_jumps = 0; index < end && is_running(m);) {
        m->frame->statement = block->children[index];
        execute(m, block->children[index++]);
        uint32_t target = m->control.flow == FLOW_GOTO ? child_with_label(m, block, m->control.jump) : end;
        if (target >= end)
            continue;
        m->control.flow = target < index && ++backward_jumps > MAX_BACKWARD_JUMPS ? FLOW_STOP : FLOW_NEXT;
        m->control.entering = label_within(m, block->children[target], m->control.jump);
        index = target;
    }
    m->frame->statement = statement;
}

static void execute_block(Machine *m, const IrNode *block)
{
    Scope scope = open_scope(m);
    execute_children(m, block, block->count);
    close_scope(m, scope, is_running(m) ? block : m->control.jump);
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

static void execute_if(Machine *m, const IrNode *node)
{
    const IrNode *yes = ir_child(node, 1), *no = ir_child(node, 2);
    if (m->control.entering) {
        execute(m, label_within(m, yes, m->control.entering) ? yes : no);
        return;
    }
    Branch branch = {node, test_condition(m, node->children[0]), yes, no};
    Truth truth = decide(m, &branch);
    Number condition = branch.condition.number;
    if (truth == TRUTH_UNKNOWN) {
        execute_weakly(m, yes, condition, number_freedom(condition));
        execute_weakly(m, no, number_not(condition), number_freedom(condition));
        return;
    }
    uint32_t unseen_calls = m->unseen.calls;
    bool was_handling = m->calls.is_handling;
    m->calls.is_handling |=
        branch.condition.status && branch.condition.status->place == m->calls.failed_place;
    execute(m, truth == TRUTH_YES ? yes : no);
    m->calls.is_handling = was_handling;
    if (branch.decision && m->unseen.calls != unseen_calls)
        evidence_distrust(m->world->evidence, branch.decision - 1);
}

Breakable enter_breakable(Machine *m, const IrNode *node)
{
    Loops *loops = &m->loops;
    Breakable outer = {m->weak, m->frame->forks, loops->may_have_broken, loops->may_have_continued,
                       loops->could_have_broken};
    m->frame->forks &= (flags_of(m, node) & EFFECT_OPENCL) != 0;
    loops->may_have_broken = loops->may_have_continued = loops->could_have_broken = false;
    return outer;
}

// A function that has to do with OpenCL cannot go on weakly. Where it may have found a result, that is a path
// of its own.
static void settle_return(Machine *m, const IrNode *node)
{
    static const uint8_t ways[] = {WAY_LIKELY, WAY_OUT};
    Frame *frame = m->frame;
    frame->may_have_returned = false;
    if (is_running(m) && frame->site && frame->has_result &&
        !(flags_of(m, node) & (EFFECT_GOES_TO | EFFECT_OPENCL)) &&
        take_fork(m, (Fork){place_of(m, node), node, G_N_ELEMENTS(ways), ways}, number_of(1), FREEDOM_GUESS,
                  NULL))
        m->control = (Control){FLOW_RETURN, node, .handler = m->control.handler};
    else
        frame->has_result = false;
}

void leave_breakable(Machine *m, const IrNode *node, Breakable outer)
{
    if (m->control.flow == FLOW_BREAK)
        m->control.flow = FLOW_NEXT;
    m->frame->forks = outer.forks;
    m->loops.may_have_broken = outer.may_have_broken;
    m->loops.may_have_continued = outer.may_have_continued;
    m->loops.could_have_broken = outer.could_have_broken;
    if (outer.forks && m->frame->may_have_returned && m->control.flow != FLOW_RETURN)
        settle_return(m, node);
    restore_weakness(m, outer.weak);
}

static void execute_switch(Machine *m, const IrNode *node)
{
    const IrNode *body = ir_child(node, 1);
    if (!body)
        return;
    Value value = m->control.entering ? unknown_value() : evaluate(m, node->children[0]);
    bool is_chosen = m->control.entering || choose_case(m, node, value, &m->control.entering);
    Breakable outer = enter_breakable(m, node);
    if (is_chosen) {
        m->frame->forks = outer.forks;
        if (m->control.entering)
            execute(m, body);
    } else {
        m->control.entering = NULL;
        m->symbols.doubts++;
        for (uint32_t i = 0; i < body->count; i++)
            execute_weakly(m, body->children[i], number_unknown(), number_freedom(value_number(value)));
    }
    m->control.entering = NULL;
    // A `continue` belongs to the loop around the switch, whose pass is weak from here on.
    if (m->loops.may_have_continued) {
        outer.may_have_continued = true;
        outer.weak = m->weak;
    }
    leave_breakable(m, node, outer);
}

// We do not know the exception's type, and only a handler that has to do with OpenCL is worth a path.
static const IrNode *handler_of(const Machine *m, const IrNode *node)
{
    for (uint32_t i = 1; i < node->count && !m->weak.before; i++)
        if (flags_of(m, node->children[i]) & EFFECT_OPENCL)
            return node->children[i];
    return NULL;
}

static void execute_try(Machine *m, const IrNode *node)
{
    const Status *before = m->calls.statuses;
    const IrNode *handler = handler_of(m, node), *outer = m->control.handler;
    Scope scope = open_scope(m);
    m->control.handler = handler;
    execute(m, node->children[0]);
    m->control.handler = outer;
    excuse_expected_exceptions(m, node, before);
    if (m->control.flow != FLOW_EXIT || !m->control.is_thrown || !handler) {
        m->control.is_thrown = false;
        return;
    }
    m->control = (Control){FLOW_NEXT, .handler = outer};
    abandon_scope(m, scope);
    bool was_handling = m->calls.is_handling;
    m->calls.is_handling = true;
    execute(m, handler);
    m->calls.is_handling = was_handling;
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
        value = frame->has_result ? join_values(m, m->weak.guard, value, frame->result, type) : value;
        // The caller lets go of this hold once it has the value.
        value.is_wrapped |= value.kind == VALUE_HANDLE && type->kind == TYPE_RECORD;
        add_reference(m, value, NULL);
        note_return(m, node, value);
        frame->result = value;
        frame->has_result = true;
    }
}

static void jump(Machine *m, const IrNode *node, Flow flow)
{
    if (is_running(m)) {
        m->control.flow = flow;
        m->control.jump = node;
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

static void execute_by_kind(Machine *m, const IrNode *node)
{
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
        m->control.entering = m->control.entering == node ? NULL : m->control.entering;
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

void execute(Machine *m, const IrNode *node)
{
    if (!node || !take_step(m))
        return;
    if (node->directive && flags_of(m, node) & EFFECT_OPENCL)
        execute_directive(m, node, execute_by_kind);
    else
        execute_by_kind(m, node);
}
