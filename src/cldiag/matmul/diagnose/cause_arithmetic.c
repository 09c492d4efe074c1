// Causes in what a kernel computes: its limits, its terms and its types.
#include "cldiag/matmul/diagnose/cause_rules.h"

#include <math.h>

Cause cause_needs_zeros(const Facts *facts)
{
    if (!facts->evidence->needs_zeros)
        return NOT_THIS;
    if (facts->spec->uninitialized && spec_varies(facts->spec, PARAM_BETA))
        return (Cause){"reads-c", "The kernel reads C although beta is 0, and zero times a NaN is NaN.",
                       "Where beta is 0, store alpha*sum without reading C."};
    return (Cause){"accumulates-into-c", "The kernel adds to what C held before, and never initializes it.",
                   "Sum in a private variable that starts at zero, and store it once. If the host does clear "
                   "C, say so with --zeroed."};
}

Cause cause_narrow_index(const Facts *facts)
{
    const Atom *limit =
        sure_atom(facts, ATOM_PRODUCT) ? sure_atom(facts, ATOM_PRODUCT) : sure_atom(facts, ATOM_LAST_START);
    if (!limit)
        return NOT_THIS;
    const char x = dim_letter(limit->x), y = dim_letter(limit->y);
    if (limit->a < G_MAXINT16 || limit->a > G_MAXUINT16 + 1)
        return (Cause){
            "size-limit",
            SAY("An index or an array has room for only %d of the %c*%c elements.", limit->a, x, y),
            "Use int or size_t for indices, and do not hold a whole matrix in an array of fixed size."};
    return (Cause){"narrow-index",
                   SAY("An index into the %c*%c elements overflows 16 bits, as a %s does.", x, y,
                       limit->a > G_MAXINT16 + 1 ? "ushort" : "short"),
                   "Use int or size_t for every index and offset."};
}

Cause cause_wrong_terms(const Facts *facts)
{
    if (!facts->evidence->misplaced_terms)
        return NOT_THIS;
    const TermFault fault = facts->evidence->terms;
    const int k = facts->evidence->misplaced_terms->trial.shape.k;
    const Atom *tile = sure_atom(facts, ATOM_MULTIPLE), *limit = sure_atom(facts, ATOM_AT_MOST);
    const char *terms = SAY("with K = %d, %s", k, observe_terms(facts->arena, facts->evidence));
    if (fault.extra > 0)
        return (Cause){"repeated-terms", SAY("Some terms of the sum are added more than once: %s.", terms),
                       "Check the bounds of the loops over K. Past the edge, fill a tile with zeros, and not "
                       "with old or clamped values."};
    if (tile && fault.end == k && fault.first == k - k % tile->a)
        return (Cause){
            "k-tail-dropped",
            SAY("The tail of K is dropped, because the number of steps is K/%d rounded down: %s.", tile->a,
                terms),
            SAY("Loop (K + %d) / %d times, and load zeros past the end of K.", tile->a - 1, tile->a)};
    if (limit && fault.first == 0 && fault.end == (k - 1) / limit->a * limit->a)
        return (Cause){
            "sum-restarted",
            SAY("The sum starts anew for each step of %d along K, so only the last step is kept: %s.",
                limit->a, terms),
            "Set the sum to zero once, before the loop over K, and add to it in every step."};
    if (limit && fault.first == limit->a && fault.end == k)
        return (Cause){"size-limit", SAY("The sum stops after %d terms, whatever K is: %s.", limit->a, terms),
                       "Loop over all of K, in pieces if an array of fixed size holds them."};
    return (Cause){"missing-terms", SAY("A loop over K leaves terms out: %s.", terms),
                   "Check where each loop over K starts, and where it ends."};
}

Cause cause_mixed_dimensions(const Facts *facts)
{
    const AtomKind kinds[] = {ATOM_SAME_BLOCKS, ATOM_NO_MORE_BLOCKS, ATOM_EQUAL, ATOM_NO_LARGER};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const Atom *atom = sure_atom(facts, kinds[i]);
        if (!atom)
            continue;
        const char x = dim_letter(atom->x), y = dim_letter(atom->y);
        const char *effect = facts->evidence->unwritten ? ", so part of C is never computed" : "";
        if (atom->a)
            return (Cause){"block-counts-mixed",
                           SAY("The numbers of blocks along %c and along %c are mixed up: a block counter or "
                               "bound for one uses the count of the other%s.",
                               x, y, effect),
                           SAY("Wrap or bound each block counter with its own dimension's count, "
                               "ceildiv(%c,%d) or ceildiv(%c,%d), and check the order of the global sizes.",
                               x, atom->a, y, atom->b)};
        return (Cause){"dimensions-mixed",
                       SAY("%c is used where %c is meant, or the reverse%s.", x, y, effect),
                       SAY("Check %c and %c in each guard, loop bound and index, in the arguments and in the "
                           "global size.",
                           x, y)};
    }
    return NOT_THIS;
}

Cause cause_size_limit(const Facts *facts)
{
    const Atom *limit = sure_atom(facts, ATOM_AT_MOST);
    if (!limit || limit->a < 4 || condition_find(facts->condition, ATOM_MULTIPLE))
        return NOT_THIS;
    const int a = limit->a;
    const char *or_index = facts->spec->square && (a == 181 || a == 256)
                               ? ", or an index of 16 bits, which N*N then overflows"
                           : a == 127 || a == 128 || a == 255 || a == 256 ? ", or a counter of 8 bits"
                                                                          : "";
    return (Cause){
        "size-limit",
        SAY("Something limits %c to %d: an array, a loop or a launch of fixed size%s.", dim_letter(limit->x),
            a, or_index),
        SAY("Find what runs out at %d, and make it follow %c, or work in pieces.", a, dim_letter(limit->x))};
}

Cause cause_unwritten(const Facts *facts)
{
    if (!facts->evidence->unwritten)
        return NOT_THIS;
    const Atom *tile = sure_atom(facts, ATOM_MULTIPLE);
    if (tile)
        return (Cause){
            "edge-not-covered",
            SAY("The partial block at the edge of C is never written: only whole blocks of %d are.", tile->a),
            "Round the number of blocks up, in the kernel and in the global size, and guard the last one."};
    return (Cause){"not-written", "Part of C is never written.",
                   "Check the guard before the store, and that the global size covers all of C."};
}

static Cause lost_precision(const Facts *facts)
{
    const Element element = facts->spec->types.arithmetic;
    const int bits = (int)lround(-log2(facts->evidence->relative_error));
    const char *like = bits <= 13                               ? ", as in half precision"
                       : bits >= 20 && element != ELEMENT_FLOAT ? ", as in float"
                                                                : "";
    return (Cause){"lost-precision", SAY("Precision is lost: only about %d bits are right%s.", bits, like),
                   SAY("Keep the operands, the products and the sum in %s.", elements[element].name)};
}

Cause cause_value_dependent(const Facts *facts)
{
    switch (facts->evidence->values) {
    case VALUES_SIGN:
        return (Cause){"sign", "Negative numbers are mishandled.",
                       "Look for an unsigned type, abs(), max() or a test such as x > 0."};
    case VALUES_ZERO:
        return (Cause){"zeros", "Zeros in the input are mishandled.",
                       "Look for a test of an element that ends a loop, or skips more than one term."};
    case VALUES_FRACTION:
        return (Cause){"truncation", "The values pass through an integer type, which drops their fractions.",
                       SAY("Declare the sum, the tiles and every temporary as %s.",
                           elements[facts->spec->types.arithmetic].name)};
    case VALUES_RANGE:
        return (Cause){
            "range",
            "Very large or very small values are mishandled: they overflow a narrower type, or are cut off.",
            "Look for a narrow type, mul24() or mad24() on elements, a clamp, or a comparison with a "
            "threshold."};
    case VALUES_PRECISION:
        return lost_precision(facts);
    default:
        return NOT_THIS;
    }
}
