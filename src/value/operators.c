// Shifts are products and quotients by a power of two.
#include "value/operators.h"

enum { WIDEST_SHIFT = 62 };

bool number_expresses(IrOp op, Number a, Number b)
{
    if (op != OP_SHL && op != OP_SHR)
        return op >= OP_ADD && op <= OP_MOD;
    // A negative number shifted right rounds down, and a quotient towards zero.
    return !b.sum && b.constant >= 0 && b.constant <= WIDEST_SHIFT &&
           (op == OP_SHL || a.sum || a.constant >= 0);
}

Number number_apply(IrOp op, Number a, Number b)
{
    if (!number_expresses(op, a, b))
        return number_unknown();
    switch (op) {
    case OP_ADD:
        return number_add(a, b);
    case OP_SUB:
        return number_sub(a, b);
    case OP_MUL:
        return number_mul(a, b);
    case OP_DIV:
        return number_div(a, b);
    case OP_MOD:
        return number_mod(a, b);
    default:
        return (op == OP_SHL ? number_mul : number_div)(a, number_of(INT64_C(1) << b.constant));
    }
}
