// Finds the place in memory that an expression names.
#pragma once

#include "host/interpret/machine.h"

static inline bool is_lvalue(const IrNode *node)
{
    if (node->kind == IR_CALL)
        return ir_callee(node) && ir_callee(node)->result->kind == TYPE_REFERENCE;
    return node->kind == IR_VAR || node->kind == IR_MEMBER || node->kind == IR_INDEX ||
           node->kind == IR_DEREF || node->kind == IR_STRING;
}

// NULL for one that is neither a variable nor a field.
static inline const char *lvalue_name(const IrNode *lvalue)
{
    if (lvalue->kind == IR_VAR)
        return lvalue->var->name;
    return lvalue->kind == IR_MEMBER ? lvalue->field->name : NULL;
}

// The address of an lvalue, or else of a temporary that holds the value.
Value locate(Machine *m, const IrNode *node);
// The field itself, even where it is a reference.
Value locate_field(Machine *m, const IrNode *node);
Value evaluate_lvalue(Machine *m, const IrNode *node);
// An IR_ADDRESS.
Value evaluate_address(Machine *m, const IrNode *node);
