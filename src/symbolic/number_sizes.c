// What can be told of sizes from the shape of their formulas: which is greater, and what was rounded up.
#include "symbolic/number.h"

Number number_round_ratio(Number ratio, bool upwards)
{
    const Atom *atom = number_atom(ratio);
    if (!atom || atom->kind != ATOM_RATIO)
        return ratio;
    return number_div(number_add(atom->left, upwards ? number_sub(atom->right, number_of(1)) : number_of(0)),
                      atom->right);
}

Number number_round_up(Number a, Number step)
{
    return number_mul(number_div(number_add(a, number_add(step, number_of(-1))), step), step);
}

// A size or a count that we do not know is taken to be at least 1, and so is a choice between such.
static bool is_positive(const Atom *atom)
{
    if (atom->kind == ATOM_CHOICE)
        return number_exceeds(atom->left, number_of(0)) && number_exceeds(atom->right, number_of(0));
    return atom->kind == ATOM_SYMBOL || atom->interval.low > 0;
}

bool number_exceeds(Number a, Number b)
{
    if (!a.sum && !b.sum)
        return a.constant > b.constant;
    Number gap = number_sub(a, b);
    if (number_is_unknown(gap))
        return false;
    int64_t least = gap.constant;
    for (uint32_t i = 0; gap.sum && i < gap.sum->count; i++) {
        const Term *term = &gap.sum->terms[i];
        bool may_be_zero = false;
        for (int f = 0; f < NUMBER_MAX_FACTORS && term->factors[f]; f++)
            may_be_zero |= !is_positive(term->factors[f]);
        if (term->coefficient < 0 ||
            __builtin_add_overflow(least, may_be_zero ? 0 : term->coefficient, &least))
            return false;
    }
    return least > 0;
}

// Writes `n % s` as `n - n / s * s`, which shows `n + s - n % s` to be a multiple of s.
static Number without_remainders(Number number)
{
    Number result = number;
    for (uint32_t i = 0; number.sum && i < number.sum->count; i++) {
        const Term *term = &number.sum->terms[i];
        const Atom *atom = term->factors[0];
        if (atom->kind != ATOM_REMAINDER || term->factors[1])
            continue;
        Number whole = number_mul(number_div(atom->left, atom->right), atom->right);
        Number change = number_sub(without_remainders(number_sub(atom->left, whole)), number_of_atom(atom));
        result = number_add(result, number_mul(change, number_of(term->coefficient)));
    }
    return result;
}

bool number_multiple_of(Number a, Number step)
{
    return number_divides(step, without_remainders(a));
}

// Whether `number` is `quotient * step`, as in (n + step - 1) / step * step, or one step more, as in
// ((n - 1) / step + 1) * step and (n / step + 1) * step.
static bool rounds_with(Number number, const Atom *quotient, Number *from)
{
    Number step = quotient->right, one = number_of(1);
    Number extra = number_sub(number, number_mul(number_div(quotient->left, step), step));
    if (number_equal(extra, step)) {
        *from = quotient->left.constant == -1 ? number_add(quotient->left, one) : quotient->left;
        return true;
    }
    *from = number_add(number_sub(quotient->left, step), one);
    return number_is(extra, 0) && number_exceeds(*from, number_of(0));
}

bool number_rounded_up(Number number, Number *from, Number *step)
{
    number = without_remainders(number);
    for (uint32_t i = 0; number.sum && i < number.sum->count; i++)
        for (int f = 0; f < NUMBER_MAX_FACTORS; f++) {
            const Atom *atom = number.sum->terms[i].factors[f];
            if (atom && atom->kind == ATOM_QUOTIENT && rounds_with(number, atom, from)) {
                *step = atom->right;
                return true;
            }
        }
    return false;
}
