// Evaluates a node by its kind. Lvalues, assignments, operators and calls have files of their own.
#include "host/interpret/expression.h"

#include "host/interpret/arithmetic.h"
#include "host/interpret/assignment.h"
#include "host/interpret/branch.h"
#include "host/interpret/call.h"
#include "host/interpret/closure.h"
#include "host/interpret/initialize.h"
#include "host/interpret/lvalue.h"
#include "host/interpret/statement.h"
#include "host/interpret/weak.h"
#include "host/memory/escape.h"
#include "host/memory/join.h"
#include "host/memory/lifetime.h"
#include "host/memory/memory.h"
#include "host/memory/references.h"
#include "host/memory/variables.h"

#include <math.h>

static Value evaluate_logical(Machine *m, const IrNode *node)
{
    bool is_and = node->op == OP_AND;
    Value left = as_condition(m, evaluate(m, node->children[0]));
    Value goes_on = is_and ? left : negate_condition(m, left);
    Truth truth = decide(m, &(Branch){node, goes_on, node->children[1]});
    if (truth == TRUTH_NO)
        return (Value){VALUE_INT, .number = number_of(!is_and), .status = left.status};

    Value right = as_condition(m, truth == TRUTH_YES ? evaluate(m, node->children[1])
                                                     : evaluate_weakly(m, node->children[1], goes_on.number));
    Number both = number_and(truth == TRUTH_YES ? number_of(1) : goes_on.number,
                             is_and ? right.number : number_not(right.number));
    both = number_of_value(m, value_of_number(both));
    return (Value){VALUE_INT, .number = is_and ? both : number_not(both),
                   .status = left.status ? left.status : right.status};
}

static Value evaluate_conditional(Machine *m, const IrNode *node)
{
    Value condition = as_condition(m, evaluate(m, node->children[0]));
    Truth truth = decide(m, &(Branch){node, condition, node->children[1], node->children[2]});
    if (truth != TRUTH_UNKNOWN)
        return evaluate(m, node->children[truth == TRUTH_YES ? 1 : 2]);
    Value first = evaluate_weakly(m, node->children[1], condition.number);
    Value second = evaluate_weakly(m, node->children[2], number_not(condition.number));
    // `c ? 1 : 0` is still the condition.
    if (first.kind == VALUE_INT && second.kind == VALUE_INT && number_is(first.number, 1) &&
        value_is_null(second))
        return as_boolean(m, condition);
    return join_values(m, number_not(condition.number), second, first, node->type);
}

static Value evaluate_binary(Machine *m, const IrNode *node)
{
    if (node->op == OP_AND || node->op == OP_OR)
        return evaluate_logical(m, node);
    Value left = evaluate(m, node->children[0]), right = evaluate(m, node->children[1]);
    return node->op == OP_COMMA ? right : apply_binary(m, node, node->op, left, right);
}

static Value evaluate_cast(Machine *m, const IrNode *node)
{
    const IrNode *from = node->children[0];
    uint32_t forks = m->symbols.forks;
    Value operand = evaluate(m, from);
    // An allocator gives host or device memory as a void*. The caller's cast knows which, where we chose.
    if (operand.kind == VALUE_HANDLE && m->symbols.forks != forks && from->type->kind == TYPE_POINTER &&
        node->type->kind == TYPE_POINTER)
        references_of(m, operand.object)->is_supposed = true;
    return apply_cast(m, node, operand);
}

static Value evaluate_sizeof(Machine *m, const IrNode *node)
{
    const IrNode *operand = ir_child(node, 0);
    Value size = {VALUE_INT, .number = number_of((int64_t)node->measured->size), .measure = node};
    if (!node->measured->size) {
        bool is_vla = operand && operand->kind == IR_VAR && operand->type->kind == TYPE_ARRAY;
        const HostBlock *block = is_vla ? value_block(locate_variable(m, operand->var)) : NULL;
        size.number = block ? block->size : fresh_number(m);
    }
    return size;
}

static Value evaluate_va_arg(Machine *m, const IrNode *node)
{
    Value list = as_pointer(evaluate(m, node->children[0]));
    Value next = load(m, list, &address_type, NULL);
    const Cell *cell = cell_at(next);
    Value value = cell ? cell->value : fresh_value(m, node->type);
    // It may be any of the arguments, and the function may write through it.
    if (!cell && value_block(next) && node->type->kind == TYPE_POINTER && !node->type->target->is_const)
        invalidate_elements(m, pointer_to(next.block, NULL));
    store(m, list, &address_type, pointer_at(next, POINTER_SIZE), NULL);
    return value;
}

// Code that names `this`, or a parameter that points to a struct, works on the struct and keeps the pointer.
static bool stays_put(const IrNode *node)
{
    return node->kind == IR_VAR && node->var->storage == STORAGE_PARAMETER &&
           node->var->type->kind == TYPE_POINTER && node->type->target->kind == TYPE_RECORD;
}

static Value evaluate_unknown(Machine *m, const IrNode *node)
{
    if (node->label) // as a number it keeps its origin, by which it is compared
        return fresh_integer(m);
    bool prints = only_prints(node);
    for (uint32_t i = 0; i < node->count; i++) {
        const IrNode *part = node->children[i];
        if (prints)
            evaluate(m, part);
        else if (part && part->kind < IR_BLOCK)
            invalidate(m, is_lvalue(part) && !stays_put(part) ? locate(m, part) : evaluate(m, part),
                       MAY_DO_ANYTHING);
    }
    m->unseen.calls += node == m->frame->statement;
    if (node->count && !prints && node->op != OP_MEMBER)
        run_unseen_code(m);
    // With no arguments, this may be what prints the usage and exits.
    if (m->world->has_no_arguments && !prints && node == m->frame->statement)
        m->control.flow = FLOW_STOP;
    return fresh_value(m, node->type);
}

static Value evaluate_object(Machine *m, const IrNode *node)
{
    Value slot = temporary(m, node->type);
    initialize(m, slot, node->type, node);
    return load(m, slot, node->type, NULL);
}

// Only a float that holds a whole number is followed, as in `ceil(n / 16.0)`.
static Value evaluate_float(Machine *m, const IrNode *node)
{
    bool is_whole = fabs(node->real) < 1e15 && node->real == floor(node->real);
    return is_whole ? value_of_int((int64_t)node->real) : fresh_integer(m);
}

static Value compute(Machine *m, const IrNode *node)
{
    if (is_lvalue(node))
        return evaluate_lvalue(m, node);
    switch (node->kind) {
    case IR_INT:
        return value_of_int(node->integer);
    case IR_FLOAT:
        return evaluate_float(m, node);
    case IR_SIZEOF:
        return evaluate_sizeof(m, node);
    case IR_FUNCTION:
        if (node->function->is_lambda)
            return evaluate_lambda(m, node);
        return (Value){VALUE_FUNCTION, .function = node->function};
    case IR_ADDRESS: {
        Value address = evaluate_address(m, node);
        address.origin = node;
        return address;
    }
    case IR_UNARY:
        if (node->op >= OP_PRE_INCREMENT)
            return evaluate_increment(m, node);
        return apply_unary(m, node, evaluate(m, node->children[0]));
    case IR_BINARY:
        return evaluate_binary(m, node);
    case IR_ASSIGN:
        return evaluate_assignment(m, node);
    case IR_CONDITIONAL:
        return evaluate_conditional(m, node);
    case IR_CAST:
        return evaluate_cast(m, node);
    case IR_CALL:
        return call_expression(m, node);
    case IR_CONSTRUCT:
    case IR_INIT:
        return evaluate_object(m, node);
    case IR_NEW:
        return evaluate_new(m, node);
    case IR_DELETE:
        evaluate_delete(m, node);
        return unknown_value();
    case IR_VA_ARG:
        return evaluate_va_arg(m, node);
    case IR_THROW:
        m->control.flow = FLOW_EXIT;
        m->control.is_thrown = has_failed(m);
        return unknown_value();
    case IR_BLOCK:
        return execute_for_value(m, node);
    default:
        return evaluate_unknown(m, node);
    }
}

Value evaluate(Machine *m, const IrNode *node)
{
    if (!node || !take_step(m))
        return unknown_value();
    Value value = compute(m, node);
    if (!value.origin)
        value.origin = node;
    return value;
}
