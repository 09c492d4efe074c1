// Shifts are products and quotients by a power of two.
#include "symbolic/operators.h"

static Number shift_right(Number a, Number count)
{
    Number divisor = number_power_of_two(count);
    return a.sum || divisor.sum ? number_div(a, divisor) : number_of(a.constant >> count.constant);
}

// `(n + 15) & ~15` rounds to a multiple of 16.
static Number mask(Number a, Number b)
{
    if (!a.sum && b.sum)
        return mask(b, a);
    uint64_t step = -(uint64_t)b.constant;
    if (!a.sum || b.sum || b.constant >= 0 || b.constant == INT64_MIN || (step & (step - 1)))
        return number_bits(ATOM_AND, a, b);
    return number_mul(number_div(a, number_of(-b.constant)), number_of(-b.constant));
}

Number number_apply(IrOp op, Number a, Number b)
{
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
    case OP_SHL:
        return number_mul(a, number_power_of_two(b));
    case OP_SHR:
        return shift_right(a, b);
    case OP_BIT_AND:
        return mask(a, b);
    case OP_BIT_OR:
        return number_bits(ATOM_OR, a, b);
    case OP_BIT_XOR:
        return number_bits(ATOM_XOR, a, b);
    case OP_EQ:
        return number_equals(a, b);
    case OP_NE:
        return number_not(number_equals(a, b));
    case OP_LT:
        return number_less(a, b);
    case OP_LE:
        return number_not(number_less(b, a));
    case OP_GT:
        return number_less(b, a);
    case OP_GE:
        return number_not(number_less(a, b));
    case OP_AND:
        return number_and(a, b);
    case OP_OR:
        return number_or(a, b);
    default:
        return number_unknown();
    }
}

Interval type_interval(const IrType *type)
{
    if (type->kind == TYPE_BOOL)
        return (Interval){0, 1};
    return type->kind == TYPE_INT && type->size ? interval_of_width(type->size, type->is_signed)
                                                : ANY_INTEGER;
}
