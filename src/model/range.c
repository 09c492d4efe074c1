// Compares ranges whose bounds may be formulas.
#include "model/range.h"

bool range_covers(Range range, Number whole)
{
    return number_is(range.offset, 0) &&
           (number_equal(range.size, whole) || number_exceeds(range.size, whole));
}

static bool has_atom(Number number, const Atom *atom)
{
    for (uint32_t i = 0; number.sum && i < number.sum->count; i++)
        for (int f = 0; f < NUMBER_MAX_FACTORS; f++)
            if (number.sum->terms[i].factors[f] == atom)
                return true;
    return false;
}

bool range_overruns(Range range, Number whole)
{
    const Sum *offset = range.offset.sum;
    for (uint32_t i = 0; offset && i < offset->count; i++)
        for (int f = 0; f < NUMBER_MAX_FACTORS && offset->terms[i].factors[f]; f++)
            if (!has_atom(range.size, offset->terms[i].factors[f]) &&
                !has_atom(whole, offset->terms[i].factors[f]))
                return number_exceeds(range_end(range), whole) &&
                       number_exceeds(number_add(range.size, number_of(range.offset.constant)), whole);
    return number_exceeds(range_end(range), whole);
}

bool ranges_meet(Range a, Range b, Number whole)
{
    if (number_is(a.size, 0) || number_is(b.size, 0))
        return false;
    return number_equal(a.offset, b.offset) || range_covers(a, whole) || range_covers(b, whole) ||
           (number_exceeds(range_end(a), b.offset) && number_exceeds(range_end(b), a.offset));
}
