// The conditions under which a piece of a kernel runs. NULL is the guard that always holds.
#pragma once

#include "symbolic/number.h"

typedef enum { GUARD_OPAQUE, GUARD_NEVER, GUARD_LESS, GUARD_EQUAL, GUARD_NOT, GUARD_AND } GuardKind;

typedef struct Guard Guard;

struct Guard {
    GuardKind kind;
    // It differs between work-items, or keeps a loop going: where we cannot tell, it goes both ways.
    bool varies;
    bool is_unsigned;
    uint32_t size; // in nodes
    Number left, right;
    const Guard *first, *second;
};

const Guard *guard_never(void);
const Guard *guard_opaque(bool varies);
// `comparison` has a kind, its operands and its flags.
const Guard *guard_compare(Arena *arena, Guard comparison);
const Guard *guard_not(Arena *arena, const Guard *guard);
const Guard *guard_and(Arena *arena, const Guard *a, const Guard *b);
const Guard *guard_or(Arena *arena, const Guard *a, const Guard *b);

// Gives each symbol its value, which may be unknown.
typedef struct Valuation {
    Number (*value_of)(const struct Valuation *valuation, const Atom *symbol);
    bool is_hopeful; // a guard that varies and cannot be decided counts as met
} Valuation;

Number formula_value(Number formula, const Valuation *valuation);
// Whether the guard certainly holds.
bool guard_holds(const Guard *guard, const Valuation *valuation);

typedef void SymbolVisitor(const Atom *symbol, void *data);

void formula_symbols(Number formula, SymbolVisitor *visit, void *data);
