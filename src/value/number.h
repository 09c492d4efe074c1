// Integers that may be known only as a formula: a constant plus a sum of products of atoms, as in
// `4 * n * m + 16`. An atom is a symbol, or a quotient or remainder that does not simplify.
// Every question here has the answer "provably yes" or "false".
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct Sum Sum;
typedef struct Atom Atom;
// Owns symbols and sums, and makes equal ones the same pointer. Numbers of two pools must not meet.
typedef struct NumberPool NumberPool;

typedef struct {
    int64_t constant;
    const Sum *sum; // NULL for a constant
} Number;

typedef enum { ATOM_SYMBOL, ATOM_QUOTIENT, ATOM_REMAINDER } AtomKind;

struct Atom {
    AtomKind kind;
    uint32_t id;
    const char *name;    // a symbol's, where it has one
    const void *tag;     // what a symbol stands for, to whoever made it
    const void *meaning; // the evaluator's, for a symbol that stands for a comparison
    Number left, right;  // of a quotient or remainder
    const Sum *alone;    // the sum that is this atom and nothing else
};

enum { NUMBER_MAX_FACTORS = 4, NUMBER_MAX_TERMS = 12 }; // past these a number is unknown

typedef struct {
    int64_t coefficient;
    const Atom *factors[NUMBER_MAX_FACTORS]; // in order of id, up to the first NULL
} Term;

struct Sum {
    NumberPool *pool;
    uint32_t count;
    Term terms[];
};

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

Number number_symbol(NumberPool *pool, const char *name, const void *tag);

Number number_add(Number a, Number b);
Number number_sub(Number a, Number b);
Number number_mul(Number a, Number b);
Number number_div(Number a, Number b);
Number number_mod(Number a, Number b);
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
// Whether a > b, given that every symbol is at least 1, as a size or a count is.
bool number_exceeds(Number a, Number b);
bool number_multiple_of(Number a, Number step);
// Whether the number is a formula that rounds `from` up to a multiple of `step`.
bool number_rounded_up(Number number, Number *from, Number *step);

// As a person would write it: "4,096", "4 * n + 16". NULL where a part of it has no name.
const char *number_text(Arena *arena, Number number);
