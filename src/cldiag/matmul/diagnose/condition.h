// A statement about shapes, such as "K is a multiple of 16, and M is 1 or K equals N".
#pragma once

#include "base/arena.h"
#include "cldiag/matmul/launch/shape.h"

// x and y stand for the sizes along an atom's two dimensions. The simpler kinds come first.
typedef enum {
    ATOM_NONE,
    ATOM_MULTIPLE,          // x % a == 0
    ATOM_EQUAL,             // x == y
    ATOM_AT_MOST,           // x <= a
    ATOM_NO_LARGER,         // x <= y
    ATOM_ABOVE,             // x > a
    ATOM_SAME_BLOCKS,       // ceildiv(x, a) == ceildiv(y, b)
    ATOM_NO_MORE_BLOCKS,    // ceildiv(x, a) <= ceildiv(y, b)
    ATOM_PRODUCT,           // x * y <= a
    ATOM_LAST_START,        // (x - 1) * y < a
    ATOM_BLOCK_PARITY,      // ceildiv(x, a) % 2 == b
    ATOM_NOT_REMAINDER,     // x % a != b
    ATOM_REMAINDER_AT_MOST, // x % a <= b
} AtomKind;

typedef struct {
    AtomKind kind;
    Dim x, y;
    int a, b;
} Atom;

// Holds where either atom does. The second may be ATOM_NONE, which never holds.
typedef struct {
    Atom atoms[2];
} Clause;

enum { MAX_CLAUSES = 4 };

// Holds where every clause does.
typedef struct {
    Clause clauses[MAX_CLAUSES];
    int count;
    bool complete; // it holds on no failing shape, as well as on every passing one
} Condition;

bool atom_holds(Atom atom, Shape shape);
// A bit for each clause that does not hold.
unsigned condition_broken(const Condition *condition, Shape shape);
// The first atom of this kind, or NULL.
const Atom *condition_find(const Condition *condition, AtomKind kind);
const char *condition_text(Arena *arena, const Condition *condition);
