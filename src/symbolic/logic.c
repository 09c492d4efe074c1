// Each operation folds what constants and intervals decide, and else makes an atom in one standard form.
#include "symbolic/logic.h"

enum { LARGEST_POWER = 62 };

static bool is_condition(Number number)
{
    return interval_within(number_interval(number, NULL), (Interval){0, 1});
}

static Number operation(AtomKind kind, Number a, Number b)
{
    return number_operation(kind, a, b, number_of(0));
}

static Number sign_test(AtomKind kind, Number number);

// A test of `c ? 2 : 3` is one of `c`.
static Number test_each_arm(AtomKind kind, const Atom *choice, int64_t constant)
{
    return number_choice(choice->condition, sign_test(kind, number_add(choice->left, number_of(constant))),
                         sign_test(kind, number_add(choice->right, number_of(constant))));
}

// `sum + constant < 0` or `sum + constant == 0`, for a primitive sum.
static Number test_primitive(AtomKind kind, Number sum, int64_t constant)
{
    const Atom *atom = number_atom(sum);
    if (atom && atom->kind == ATOM_CHOICE && !(atom->left.sum && atom->right.sum))
        return test_each_arm(kind, atom, constant);
    if (atom && atom->kind == ATOM_OR && kind == ATOM_ZERO && constant == 0)
        return number_and(number_not(atom->left), number_not(atom->right));
    if (atom && is_condition(sum)) {
        if (kind == ATOM_ZERO && constant == -1)
            return sum;
        return atom->kind == ATOM_ZERO && is_condition(atom->left) ? atom->left
                                                                   : operation(ATOM_ZERO, sum, number_of(0));
    }
    return operation(kind, number_add(sum, number_of(constant)), number_of(0));
}

static int64_t floor_quotient(int64_t a, int64_t positive)
{
    return a / positive - (a % positive < 0);
}

static Number sign_test(AtomKind kind, Number number)
{
    if (number_is_unknown(number))
        return number;
    Interval truth = interval_apply(kind, number_interval(number, NULL), interval_of(0));
    if (truth.low == truth.high)
        return number_of(truth.low);
    int64_t scale, constant = number.constant;
    Number sum = number_primitive(number, &scale);
    if (constant == INT64_MIN || number_is_unknown(sum))
        return number_unknown();
    if (kind == ATOM_ZERO)
        return constant % scale ? number_of(0) : test_primitive(kind, sum, constant / scale);
    if (scale > 0)
        return test_primitive(kind, sum, floor_quotient(constant, scale));
    return number_not(test_primitive(kind, sum, floor_quotient(~constant, -scale)));
}

Number number_not(Number a)
{
    return sign_test(ATOM_ZERO, a);
}

Number number_truth(Number a)
{
    return is_condition(a) && number_atom(a) ? a : number_not(number_not(a));
}

static bool are_opposite(Number a, Number b)
{
    const Atom *first = number_atom(a), *second = number_atom(b);
    return first && second &&
           ((first->kind == ATOM_ZERO && number_equal(first->left, b)) ||
            (second->kind == ATOM_ZERO && number_equal(second->left, a)));
}

Number number_and(Number a, Number b)
{
    a = number_truth(a);
    b = number_truth(b);
    if (number_is(a, 0) || number_is(b, 0) || are_opposite(a, b))
        return number_of(0);
    if (!a.sum || !b.sum || number_equal(a, b))
        return a.sum ? a : b;
    return operation(ATOM_BOTH, a, b);
}

Number number_or(Number a, Number b)
{
    return number_not(number_and(number_not(a), number_not(b)));
}

Number number_less(Number a, Number b)
{
    if (!a.sum && !b.sum)
        return number_of(a.constant < b.constant);
    int64_t gap;
    if (__builtin_sub_overflow(a.constant, b.constant, &gap))
        return number_unknown();
    return sign_test(ATOM_NEGATIVE, number_sub(a, b));
}

Number number_equals(Number a, Number b)
{
    return number_not(number_sub(a, b));
}

Number number_within(Number a, Interval interval)
{
    Number too_low = interval.low == INT64_MIN ? number_of(0) : number_less(a, number_of(interval.low));
    Number too_high = interval.high == INT64_MAX ? number_of(0) : number_less(number_of(interval.high), a);
    return number_and(number_not(too_low), number_not(too_high));
}

// The arm as it is wherever the condition has that truth.
static Number arm_given(Number arm, Number condition, bool holds)
{
    const Atom *inner = number_atom(arm);
    bool is_opposite = inner && are_opposite(inner->condition, condition);
    if (!inner || inner->kind != ATOM_CHOICE || !(is_opposite || number_equal(inner->condition, condition)))
        return arm;
    return holds != is_opposite ? inner->left : inner->right;
}

Number number_choice(Number condition, Number yes, Number no)
{
    condition = number_truth(condition);
    if (!condition.sum)
        return condition.constant ? yes : no;
    yes = arm_given(yes, condition, true);
    no = arm_given(no, condition, false);
    if (number_equal(yes, no))
        return yes;
    if (!yes.sum && is_condition(yes) && is_condition(no))
        return yes.constant ? number_or(condition, no) : number_and(number_not(condition), no);
    if (!no.sum && is_condition(yes) && is_condition(no))
        return no.constant ? number_or(number_not(condition), yes) : number_and(condition, yes);
    return number_operation(ATOM_CHOICE, yes, no, condition);
}

Number number_max(Number a, Number b)
{
    return number_choice(number_less(a, b), b, a);
}

Number number_bits(AtomKind kind, Number a, Number b)
{
    int64_t x = a.constant, y = b.constant;
    if (!a.sum && !b.sum)
        return number_of(kind == ATOM_AND ? x & y : kind == ATOM_OR ? x | y : x ^ y);
    if (!a.sum)
        return number_bits(kind, b, a);
    if (number_is(b, 0))
        return kind == ATOM_AND ? b : a;
    if (number_equal(a, b))
        return kind == ATOM_XOR ? number_of(0) : a;
    if (is_condition(a) && is_condition(b))
        return kind == ATOM_AND  ? number_and(a, b)
               : kind == ATOM_OR ? number_or(a, b)
                                 : number_not(number_equals(a, b));
    bool keeps_low_bits = kind == ATOM_AND && !b.sum && y > 0 && (y & ((uint64_t)y + 1)) == 0;
    if (keeps_low_bits && interval_within(number_interval(a, NULL), (Interval){0, y}))
        return a;
    return operation(kind, a, b);
}

Number number_power_of_two(Number exponent)
{
    if (exponent.sum)
        return operation(ATOM_POWER, exponent, number_of(0));
    bool fits = exponent.constant >= 0 && exponent.constant <= LARGEST_POWER;
    return fits ? number_of(INT64_C(1) << exponent.constant) : number_unknown();
}

Number number_wrap(Number a, uint64_t bytes, bool is_signed)
{
    Interval type = interval_of_width(bytes, is_signed);
    Number from_lowest = number_sub(a, number_of(type.low));
    return number_add(number_bits(ATOM_AND, from_lowest, number_of(type.high - type.low)),
                      number_of(type.low));
}
