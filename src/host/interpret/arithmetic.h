// Operators and casts on values.
#pragma once

#include "host/interpret/symbols.h"

// `node` has the operands as its children, and the result's type.
Value apply_binary(Machine *m, const IrNode *node, IrOp op, Value left, Value right);
Value apply_unary(Machine *m, const IrNode *node, Value operand);
Value apply_cast(Machine *m, const IrNode *node, Value operand);
Value convert(Machine *m, Value value, const IrType *type);
// `pointer + count`, in elements. `operand` is the pointer's expression.
Value offset_pointer(Machine *m, const IrNode *node, const IrNode *operand, Value pointer, Number count,
                     const IrType *element);

// A fresh symbol for anything but an integer that we know.
Number number_of_value(Machine *m, Value value);
// An integer that is 0 where the value is null, with the status that it tells of.
Value as_condition(Machine *m, Value value);
Value negate_condition(Machine *m, Value condition);
// The same, but 1 where it is not 0.
Value as_boolean(Machine *m, Value value);
// What we took for an unknown pointer or number turns out to be a handle.
Value as_handle(Machine *m, Value value, HandleKind kind);
void report_misuse(Machine *m, const IrNode *node, HandleMisuse misuse);
// Known where both are constants of a missing header. Those that a program compares differ if their names do.
Truth are_same_constant(Value a, Value b);
