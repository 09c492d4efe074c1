// One product on the host: its inputs, the kernel's result, and which elements of that are right.
#pragma once

#include "cldiag/matmul/launch/shape.h"

typedef enum {
    DATA_WHOLE,    // small whole numbers, none zero: every sum is exact, in any order
    DATA_SPARSE,   // full precision, with at most two terms in each sum: a tight bound at any K
    DATA_FULL,     // full precision
    DATA_WIDE,     // full precision, very large and very small
    DATA_TINY,     // from -3 to 3, none zero: right in the narrowest arithmetic
    DATA_POSITIVE, // from 1 to 3
} Data;

typedef enum { MARK_RIGHT, MARK_WRONG, MARK_UNWRITTEN } Mark;

typedef struct {
    Shape shape;
    Element element;
    Data data;
    double *values[MATRIX_COUNT]; // by rows. A double holds every value of every element type
    guint8 *marks;                // a Mark for each element of C
} Problem;

typedef struct {
    size_t wrong, unwritten; // the first includes the second
    int row, column;         // of the first wrong element
    double got, expected;
    double worst_error; // relative to the sum of the terms' magnitudes; infinite for a NaN
} Errors;

// Draws A and B, and makes room for C. The problem starts zeroed, or holds an earlier one.
void problem_draw(Problem *problem, Shape shape, Element element, Data data, GRand *random);
// Marks the wrong elements of C, other than those already marked as unwritten.
Errors problem_verify(Problem *problem, GRand *random);
void problem_clear(Problem *problem);
