// One product on the host: its inputs, the kernel's result, and which elements of that are right.
#pragma once

#include "cldiag/matmul/launch/element.h"
#include "cldiag/matmul/launch/form.h"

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
    Form form;
    Types types;
    Data data;
    // By rows, with the matrices of a batch one below the other. A double holds every value of every type.
    double *values[MATRIX_COUNT];
    double *old_c; // what C holds at the start, where beta is not 0
    guint8 *marks; // a Mark for each element of C
} Problem;

typedef struct {
    size_t wrong, unwritten; // the first includes the second
    int row, column;         // of the first wrong element; the rows run on through a batch
    double got, expected;
    double worst_error; // relative to the sum of the terms' magnitudes; infinite for a NaN
} Errors;

// Draws the inputs for the problem's shape, form, types and data, and makes room for C. Its arrays start as
// NULL, or are those of an earlier problem. False where memory is short.
bool problem_draw(Problem *problem, GRand *random);
// The elements of one matrix, over the whole batch.
size_t problem_count(const Problem *problem, Matrix matrix);
// One element of A B, by its place in C.
double problem_product(const Problem *problem, size_t place);
// Marks each element of C as right or wrong. A wrong one that is marked as unwritten stays so.
Errors problem_verify(Problem *problem, GRand *random);
void problem_clear(Problem *problem);
