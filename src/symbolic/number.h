// Integers that may be known only as a formula: a constant plus a sum of products of atoms, as in
// `4 * n * m + 16`. An atom is a symbol, or an operation that does not simplify. Host and kernel code share
// these formulas. They are mathematical integers: whoever builds one sees to the width of its type.
// Every question here has the answer "provably yes" or "false".
#pragma once

#include "base/arena.h"
#include "symbolic/interval.h"

typedef struct Sum Sum;
typedef struct Atom Atom;
// Owns symbols and sums, and makes equal ones the same pointer. Numbers of two pools must not meet.
typedef struct NumberPool NumberPool;

typedef struct {
    int64_t constant;
    const Sum *sum; // NULL for a constant
} Number;

typedef enum {
    ATOM_SYMBOL,
    ATOM_QUOTIENT, // rounded towards zero
    ATOM_REMAINDER,
    ATOM_RATIO, // a division in floating point, whose value is known only once it is rounded
    // The conditions, which are 0 or 1: `left < 0`, `left == 0` and `left && right`.
    ATOM_NEGATIVE,
    ATOM_ZERO,
    ATOM_BOTH,
    ATOM_CHOICE, // `condition ? left : right`
    ATOM_AND,    // of the bits, in two's complement
    ATOM_OR,
    ATOM_XOR,
    ATOM_POWER, // 2 to the power of `left`
} AtomKind;

// How far a value that we do not know can be trusted to vary. A formula has the last of its symbols'.
typedef enum {
    FREEDOM_INPUT,  // it can be anything in its interval, whatever the others are
    FREEDOM_LATENT, // it varies, but may be tied to others: a caller's argument, a device's answer
    FREEDOM_GUESS,  // we merely lost track of it
} Freedom;

struct Atom {
    AtomKind kind : 8;
    Freedom freedom : 8;
    uint16_t size; // the atoms in it, each as often as it occurs
    uint32_t id;
    Interval interval;
    const char *name; // of the first variable that held it, where one did
    const void *tag;  // what a symbol stands for, to whoever made it
    Number left, right, condition;
    const Sum *alone; // the sum that is this atom and nothing else
};

enum { NUMBER_MAX_FACTORS = 4, NUMBER_MAX_TERMS = 12, ATOM_MAX_SIZE = 400 }; // past these a number is unknown

typedef struct {
    int64_t coefficient;
    const Atom *factors[NUMBER_MAX_FACTORS]; // in order of id, up to the first NULL
} Term;

struct Sum {
    NumberPool *pool;
    uint32_t count;
    bool was_restricted; // by some path's condition; most never are, which saves looking them up
    Term terms[];
};

// `factor` points at each atom of each term in turn.
#define FOR_EACH_FACTOR(factor, number)                                                                 \
    for (uint32_t term_ = 0; (number).sum && term_ < (number).sum->count; term_++)                      \
        for (const Atom *const *first_ = (number).sum->terms[term_].factors, *const *(factor) = first_; \
             (factor) < first_ + NUMBER_MAX_FACTORS && *(factor); (factor)++)

NumberPool *number_pool_new(void);
void number_pool_free(NumberPool *pool);

static inline Number number_of(int64_t constant)
{
    return (Number){constant};
}

extern const Sum number_unknown_sum;

// Equal to nothing, not even itself; whatever is computed from it is unknown too.
static inline Number number_unknown(void)
{
    return (Number){0, &number_unknown_sum};
}

static inline bool number_is_unknown(Number number)
{
    return number.sum == &number_unknown_sum;
}

static inline bool number_equal(Number a, Number b)
{
    return a.sum == b.sum && a.constant == b.constant && !number_is_unknown(a);
}

// A new symbol, with the description's freedom, interval, name and tag.
Number number_symbol(NumberPool *pool, Atom description);
// The atom with this kind and these operands, with nothing simplified. An operand must be a formula.
Number number_operation(AtomKind kind, Number left, Number right, Number condition);

static inline Number number_of_atom(const Atom *atom)
{
    return (Number){0, atom->alone};
}

Number number_add(Number a, Number b);
Number number_sub(Number a, Number b);
Number number_mul(Number a, Number b);
Number number_div(Number a, Number b);
Number number_mod(Number a, Number b);
// A division in floating point, and its integer ceiling or floor. The second leaves any other number as it
// is.
Number number_ratio(NumberPool *pool, Number a, Number b);
Number number_round_ratio(Number ratio, bool upwards);
Number number_round_up(Number a, Number step);

static inline bool number_constant(Number number, int64_t *constant)
{
    *constant = number.constant;
    return !number.sum;
}

static inline bool number_is(Number number, int64_t constant)
{
    return !number.sum && number.constant == constant;
}

// The atom, where the number is one atom and nothing else.
const Atom *number_atom(Number number);
Freedom number_freedom(Number number);
uint32_t number_size(Number number);
// The sum with no common factor and a positive first term, of which the formula's is `*scale` times.
Number number_primitive(Number formula, int64_t *scale);

// Narrows what is known of a sum beyond what follows from its terms.
typedef struct Bounds {
    Interval (*narrow)(const struct Bounds *bounds, const Sum *sum, Interval interval);
} Bounds;

// `bounds` may be NULL.
Interval number_interval(Number number, const Bounds *bounds);
// For any operation but a choice.
Interval interval_apply(AtomKind kind, Interval a, Interval b);
// What follows from the operands of an atom that is no symbol.
Interval operation_interval(const Atom *atom, const Bounds *bounds);

// Gives each symbol a number in its place, which may be unknown.
typedef struct Substitution {
    Number (*value_of)(const struct Substitution *substitution, const Atom *symbol);
} Substitution;

Number number_substitute(Number number, const Substitution *substitution);
bool numbers_share_symbol(Number a, Number b);
// Visits each atom, as often as it occurs, after those within it.
void number_visit(Number number, void (*visit)(const Atom *atom, void *data), void *data);

// Whether a > b, given that every symbol is at least 1, as a size or a count is.
bool number_exceeds(Number a, Number b);
// Whether `step` goes into each term; the second also sees through remainders.
bool number_divides(Number step, Number number);
bool number_multiple_of(Number a, Number step);
// Whether the number is a formula that rounds `from` up to a multiple of `step`.
bool number_rounded_up(Number number, Number *from, Number *step);

// As a person would write it: "4,096", "4 * n + 16". NULL where a part of it has no name.
const char *number_text(Arena *arena, Number number);
