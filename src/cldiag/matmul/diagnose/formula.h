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
    bool transposed; // it takes the rows for columns
    int pitch;       // 0 for the matrix's own
    bool rounded;    // the pitch is its own, rounded up to a tile. It may equal another dimension as well
} Indexing;

typedef struct {
    bool found;
    Indexing matrices[MATRIX_COUNT];
} IndexFault;

// Both need a verified problem with exact data, and take a read outside a matrix to have given zero.
TermFault formula_find_terms(const Problem *problem);
IndexFault formula_find_layout(const Problem *problem, bool column_major);
