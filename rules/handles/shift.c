// Takes apart the expression that moves a handle.
#include "rules/handles/shift.h"

#include "query/syntax.h"

static bool holds_address(const IrNode *node)
{
    node = ir_without_casts(node);
    return node->type->kind == TYPE_HANDLE || node->type->kind == TYPE_POINTER ||
           node->type->kind == TYPE_ARRAY;
}

const IrNode *shifted_operand(const IrNode *node)
{
    bool adds = node->op == OP_ADD || node->op == OP_SUB;
    switch (node->kind) {
    case IR_BINARY:
        if (!adds || (node->op == OP_SUB && node->children[1]->type->kind == TYPE_POINTER))
            return NULL;
        if (holds_address(node->children[1])) // `n + a`, or the distance `a - b`
            return node->op == OP_ADD && !holds_address(node->children[0]) ? node->children[1] : NULL;
        return node->children[0];
    case IR_ASSIGN:
        return adds ? node->children[0] : NULL;
    case IR_UNARY:
        return node->op >= OP_PRE_INCREMENT ? node->children[0] : NULL;
    case IR_ADDRESS:
        return node->children[0]->kind == IR_INDEX ? node->children[0]->children[0] : NULL;
    default:
        return NULL;
    }
}

const IrNode *first_shift(const IrNode *node)
{
    for (const IrNode *inner; shifted_operand(inner = ir_without_casts(shifted_operand(node)));)
        node = inner;
    return node;
}

Shift shift_around(const IrFunction *function, const IrNode *first)
{
    Shift shift = {function, ir_without_casts(shifted_operand(first)), first, first};
    while ((shift.parent = parent_of(function, shift.whole)) &&
           (shift.parent->kind == IR_CAST ||
            (shift.parent->kind == IR_BINARY && shifted_operand(shift.parent) == shift.whole)))
        shift.whole = shift.parent;
    return shift;
}
