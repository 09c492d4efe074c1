// Works out what a kernel computed in place of A B, by matching its result against the usual faults.
#pragma once

#include "cldiag/matmul/run/problem.h"

// Each wrong element has the terms k with first <= k % period < end added `extra` more times than once.
typedef struct {
    int extra; // -1 where they are missing, and 0 where no such fault explains the result
    int first, end, period;
} TermFault;

// How the kernel steps through one matrix.
typedef struct {
    Storage storage;
    bool transposed; // it takes the rows for columns
    Param field;     // the one that is wrong: PARAM_LD, PARAM_OFFSET or PARAM_STRIDE; or 0
    size_t value;    // of that field
    Matrix source;   // the matrix whose parameter that is, or MATRIX_COUNT
    bool rounded;    // the pitch is its own, rounded up to a tile. It may equal another dimension as well
} Indexing;

typedef struct {
    bool found;
    Indexing matrices[MATRIX_COUNT];
} IndexFault;

// The kernel computes of_product * A B + of_c * C.
typedef struct {
    bool found;
    double of_product, of_c;
} FactorFault;

// All need a verified problem with whole numbers. The first three need alpha = 1 and beta = 0 as well, and
// take a read outside a matrix to have given zero.
TermFault formula_find_terms(const Problem *problem);
IndexFault formula_find_layout(const Problem *problem);
// Whether each product of a batch has the one before it added.
bool formula_carries_sum(const Problem *problem);
FactorFault formula_find_factors(const Problem *problem);
