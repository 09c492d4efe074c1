// A comparison is a symbol that remembers its meaning. To assume one narrows the range of a sum.
#include "host/interpret/condition.h"

enum { MAX_EXCLUDED = 6, DEEPEST_MEANING = 24 };

typedef enum { MEANS_ZERO, MEANS_NEGATIVE, MEANS_BOTH, MEANS_QUOTIENT } MeaningKind;

// What a symbol stands for: `a == 0`, `a < 0`, `a && b`, or `a / b` in floating point.
typedef struct {
    MeaningKind kind;
    int depth;
    Number a, b;
} Meaning;

// The values that a Sum may take.
typedef struct {
    int64_t low, high;
    int excluded_count;
    int64_t excluded[MAX_EXCLUDED];
} Range;

static const Meaning *meaning_of(Number number)
{
    const Atom *atom = number_atom(number);
    return atom ? atom->meaning : NULL;
}

static Number with_meaning(Machine *m, MeaningKind kind, Number a, Number b)
{
    int depth = 1 + MAX(meaning_of(a) ? meaning_of(a)->depth : 0, meaning_of(b) ? meaning_of(b)->depth : 0) +
                (kind == MEANS_BOTH && meaning_of(a) && meaning_of(b) ? 1 : 0);
    if (number_is_unknown(a) || number_is_unknown(b) || depth > DEEPEST_MEANING)
        return fresh_number(m);
    Number symbol = fresh_number(m);
    ((Atom *)number_atom(symbol))->meaning =
        arena_copy(&m->arena, &(Meaning){kind, depth, a, b}, sizeof(Meaning));
    return symbol;
}

Number logical_not(Machine *m, Number a)
{
    return a.sum ? with_meaning(m, MEANS_ZERO, a, number_of(0)) : number_of(!a.constant);
}

Number logical_and(Machine *m, Number a, Number b)
{
    if (number_is(a, 0) || number_is(b, 0))
        return number_of(0);
    return a.sum || b.sum ? with_meaning(m, MEANS_BOTH, a, b) : number_of(1);
}

static Number is_less(Machine *m, Number a, Number b)
{
    if (!a.sum && !b.sum)
        return number_of(a.constant < b.constant);
    Number gap = number_sub(a, b);
    return gap.sum ? with_meaning(m, MEANS_NEGATIVE, gap, number_of(0)) : number_of(gap.constant < 0);
}

static Number is_equal(Machine *m, Number a, Number b)
{
    bool is_condition = meaning_of(a) && meaning_of(a)->kind != MEANS_QUOTIENT;
    if (is_condition && !b.sum && b.constant != 0)
        return b.constant == 1 ? a : number_of(0);
    return logical_not(m, number_sub(a, b));
}

Number number_compare(Machine *m, IrOp op, Number a, Number b)
{
    switch (op) {
    case OP_EQ:
        return is_equal(m, a, b);
    case OP_NE:
        return logical_not(m, is_equal(m, a, b));
    case OP_LT:
        return is_less(m, a, b);
    case OP_GT:
        return is_less(m, b, a);
    case OP_LE:
        return logical_not(m, is_less(m, b, a));
    default:
        return logical_not(m, is_less(m, a, b));
    }
}

// `n - 5` and `5 - n` must meet in one range.
static bool is_reversed(Number number)
{
    return number.sum->terms[0].coefficient < 0;
}

static Number negated(Number number)
{
    return number_mul(number, number_of(-1));
}

// Bounds this far out are not worth the care against overflow that they need.
static bool is_tractable(Number number)
{
    return !number_is_unknown(number) && number.constant > INT64_MIN / 2 && number.constant < INT64_MAX / 2;
}

static Range *range_of(Machine *m, const Sum *sum)
{
    Range *range = g_hash_table_lookup(m->ranges, sum);
    if (!range) {
        range = arena_copy(&m->arena, &(Range){INT64_MIN, INT64_MAX}, sizeof *range);
        g_hash_table_insert(m->ranges, (void *)sum, range);
    }
    return range;
}

static Truth opposite(Truth truth)
{
    return truth == TRUTH_UNKNOWN ? truth : (Truth)!truth;
}

static Truth is_negative(Machine *m, Number number)
{
    if (is_reversed(number))
        return opposite(is_negative(m, number_sub(negated(number), number_of(1))));
    const Range *range = g_hash_table_lookup(m->ranges, number.sum);
    if (range && range->high < -number.constant)
        return TRUTH_YES;
    return range && range->low >= -number.constant ? TRUTH_NO : TRUTH_UNKNOWN;
}

static bool excludes(const Range *range, int64_t value)
{
    for (int i = 0; i < range->excluded_count; i++)
        if (range->excluded[i] == value)
            return true;
    return value < range->low || value > range->high;
}

static Truth is_nonzero(Machine *m, Number number)
{
    number = is_reversed(number) ? negated(number) : number;
    const Range *range = g_hash_table_lookup(m->ranges, number.sum);
    if (range && excludes(range, -number.constant))
        return TRUTH_YES;
    return range && range->low == range->high ? TRUTH_NO : TRUTH_UNKNOWN;
}

static Truth both(Machine *m, const Meaning *meaning)
{
    Truth a = truth_of(m, meaning->a), b = a == TRUTH_NO ? a : truth_of(m, meaning->b);
    return b == TRUTH_YES ? a : b;
}

Truth truth_of(Machine *m, Number number)
{
    if (!number.sum)
        return number.constant != 0;
    if (!is_tractable(number))
        return TRUTH_UNKNOWN;
    const Meaning *meaning = meaning_of(number);
    if (!meaning || meaning->kind == MEANS_QUOTIENT)
        return is_nonzero(m, number);
    if (meaning->kind == MEANS_ZERO)
        return opposite(truth_of(m, meaning->a));
    if (meaning->kind == MEANS_BOTH)
        return both(m, meaning);
    return is_tractable(meaning->a) ? is_negative(m, meaning->a) : TRUTH_UNKNOWN;
}

static void assume_negative(Machine *m, Number number, bool holds)
{
    if (is_reversed(number)) {
        assume_negative(m, number_sub(negated(number), number_of(1)), !holds);
        return;
    }
    Range *range = range_of(m, number.sum);
    if (holds)
        range->high = MIN(range->high, -number.constant - 1);
    else
        range->low = MAX(range->low, -number.constant);
}

static void assume_nonzero(Machine *m, Number number, bool holds)
{
    number = is_reversed(number) ? negated(number) : number;
    Range *range = range_of(m, number.sum);
    if (!holds)
        range->low = range->high = -number.constant;
    else if (range->low == -number.constant)
        range->low++;
    else
        range->excluded[range->excluded_count < MAX_EXCLUDED ? range->excluded_count++ : 0] =
            -number.constant;
}

void assume(Machine *m, Number condition, bool holds)
{
    if (!is_tractable(condition) || truth_of(m, condition) != TRUTH_UNKNOWN)
        return;
    const Meaning *meaning = meaning_of(condition);
    if (!meaning || meaning->kind == MEANS_QUOTIENT) {
        assume_nonzero(m, condition, holds);
    } else if (meaning->kind == MEANS_ZERO) {
        assume(m, meaning->a, !holds);
    } else if (meaning->kind == MEANS_NEGATIVE) {
        if (is_tractable(meaning->a))
            assume_negative(m, meaning->a, holds);
    } else if (holds) {
        assume(m, meaning->a, true);
        assume(m, meaning->b, true);
    } else {
        // Either operand may be the false one. A path is one possibility, so it picks.
        assume(m, truth_of(m, meaning->b) == TRUTH_UNKNOWN ? meaning->b : meaning->a, false);
    }
}

bool is_constrained(const Machine *m, Number number)
{
    return meaning_of(number) || g_hash_table_contains(m->ranges, number.sum);
}

Number fresh_at_least(Machine *m, int64_t least)
{
    Number number = fresh_number(m);
    range_of(m, number.sum)->low = least;
    return number;
}

Number real_quotient(Machine *m, Number a, Number b)
{
    return number_multiple_of(a, b) ? number_div(a, b) : with_meaning(m, MEANS_QUOTIENT, a, b);
}

Number round_real(Machine *m, Number real, bool upwards)
{
    const Meaning *meaning = meaning_of(real);
    if (!meaning || meaning->kind != MEANS_QUOTIENT)
        return real.sum ? fresh_number(m) : real;
    Number more = upwards ? number_sub(meaning->b, number_of(1)) : number_of(0);
    return number_div(number_add(meaning->a, more), meaning->b);
}
