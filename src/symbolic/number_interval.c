// The interval of a formula, from those of its atoms.
#include "symbolic/number.h"

enum { LARGEST_POWER = 62 };

static Interval truth_interval(bool is_sure, bool is_possible)
{
    return (Interval){is_sure, is_possible};
}

static bool is_point(Interval a)
{
    return a.low == a.high && a.low != INT64_MIN && a.low != INT64_MAX;
}

// Exact where the dividends have one quotient.
static Interval remainder_interval(Interval a, Interval b)
{
    if (is_point(b) && 0 <= a.low && a.high < b.low)
        return a;
    bool is_bounded = a.low != INT64_MIN && a.high != INT64_MAX;
    if (is_point(b) && b.low > 0 && is_bounded && a.low / b.low == a.high / b.low)
        return (Interval){a.low % b.low, a.high % b.low};
    return interval_mod(a, b);
}

// All the bits that a number up to `value` may have.
static int64_t bits_up_to(int64_t value)
{
    return value ? (int64_t)(UINT64_MAX >> __builtin_clzll(value)) : 0;
}

static Interval bits_interval(AtomKind kind, Interval a, Interval b)
{
    if (is_point(a) && is_point(b))
        return interval_of(kind == ATOM_AND  ? a.low & b.low
                           : kind == ATOM_OR ? a.low | b.low
                                             : a.low ^ b.low);
    bool is_low_mask = kind == ATOM_AND && is_point(b) && b.low >= 0 && b.low == bits_up_to(b.low);
    if (is_low_mask && a.low >= 0)
        return remainder_interval(a, interval_of(b.low + 1));
    if (kind == ATOM_AND && a.low >= 0 && is_point(b) && b.low < 0 && ~b.low == bits_up_to(~b.low))
        return (Interval){a.low & b.low, a.high == INT64_MAX ? a.high : a.high & b.low};
    if (kind == ATOM_AND && (a.low >= 0 || b.low >= 0))
        return (Interval){0, MIN(a.low < 0 ? INT64_MAX : a.high, b.low < 0 ? INT64_MAX : b.high)};
    if (kind == ATOM_OR && (a.high < 0 || b.high < 0))
        return (Interval){INT64_MIN, -1};
    if (a.low < 0 || b.low < 0)
        return ANY_INTEGER;
    return (Interval){kind == ATOM_OR ? MAX(a.low, b.low) : 0, bits_up_to(MAX(MAX(a.high, b.high), 0))};
}

Interval interval_apply(AtomKind kind, Interval a, Interval b)
{
    switch (kind) {
    case ATOM_QUOTIENT:
        return interval_div(a, b);
    case ATOM_REMAINDER:
        return remainder_interval(a, b);
    case ATOM_NEGATIVE:
        return truth_interval(a.high < 0, a.low < 0);
    case ATOM_ZERO:
        return truth_interval(a.low == 0 && a.high == 0, interval_holds(a, 0));
    case ATOM_BOTH:
        return truth_interval(a.low && b.low, a.high && b.high);
    case ATOM_AND:
    case ATOM_OR:
    case ATOM_XOR:
        return bits_interval(kind, a, b);
    case ATOM_POWER:
        return (Interval){INT64_C(1) << CLAMP(a.low, 0, LARGEST_POWER),
                          a.high > LARGEST_POWER ? INT64_MAX : INT64_C(1) << MAX(a.high, 0)};
    default:
        return ANY_INTEGER;
    }
}

Interval operation_interval(const Atom *atom, const Bounds *bounds)
{
    Interval a = number_interval(atom->left, bounds), b = number_interval(atom->right, bounds);
    if (atom->kind != ATOM_CHOICE)
        return interval_apply(atom->kind, a, b);
    Interval condition = number_interval(atom->condition, bounds);
    return condition.low ? a : condition.high ? interval_hull(a, b) : b;
}

static Interval atom_interval(const Atom *atom, const Bounds *bounds)
{
    if (!bounds)
        return atom->interval;
    return bounds->narrow(bounds, atom->alone,
                          atom->kind == ATOM_SYMBOL ? atom->interval : operation_interval(atom, bounds));
}

Interval number_interval(Number number, const Bounds *bounds)
{
    const Sum *sum = number.sum;
    if (!sum || number_is_unknown(number))
        return sum ? ANY_INTEGER : interval_of(number.constant);
    Interval total = interval_of(0);
    for (uint32_t i = 0; i < sum->count; i++) {
        const Term *term = &sum->terms[i];
        Interval product = atom_interval(term->factors[0], bounds);
        for (int f = 1; f < NUMBER_MAX_FACTORS && term->factors[f]; f++)
            product = interval_mul(product, atom_interval(term->factors[f], bounds));
        if (term->coefficient != 1)
            product = interval_mul(product, interval_of(term->coefficient));
        total = interval_add(total, product);
    }
    if (bounds && (sum->count > 1 || sum->terms[0].factors[1])) {
        int64_t scale;
        const Sum *primitive = number_primitive(number, &scale).sum;
        total = interval_meet(
            total, interval_mul(bounds->narrow(bounds, primitive, ANY_INTEGER), interval_of(scale)));
    }
    return interval_add(total, interval_of(number.constant));
}
