// Experiments on failing shapes, each of which changes one thing and sees whether the failure follows.
#pragma once

#include "cldiag/matmul/diagnose/formula.h"
#include "cldiag/matmul/run/sweep.h"

// For a kernel that is right on small positive whole numbers: what else it is wrong on.
typedef enum {
    VALUES_INNOCENT,
    VALUES_SIGN,
    VALUES_ZERO,
    VALUES_FRACTION, // and every result is a whole number
    VALUES_PRECISION,
    VALUES_RANGE,
} ValueFault;

// Each sample is the first on which its fault was seen, or NULL.
typedef struct {
    const Sample *refused, *crashed, *hung;
    const Sample *reads_outside[MATRIX_COUNT], *writes_outside[MATRIX_COUNT], *changes[MATRIX_COUNT];
    const Sample *unwritten;   // some of C
    const Sample *varies;      // the same inputs gave two results
    const Sample *needs_zeros; // elements came right when C started as zeros
    const Sample *misplaced_terms, *misindexed, *misscaled, *depends_on_values;
    const Sample *carries_sum;     // from one product of a batch to the next
    const Sample *needs_zero_gaps; // it is right when the memory around A and B holds zeros
    const Sample *other_layout;    // it is right when the matrices are stored as in `by_columns`
    unsigned by_columns;
    bool zeros_suffice; // with them, no shape examined had a wrong element
    TermFault terms;
    IndexFault layout;
    FactorFault factors;
    ValueFault values;
    double relative_error;            // for VALUES_PRECISION
    const Sample *flawed[FLAW_COUNT]; // under Oclgrind or the sanitizer
    const Sample *right_in_simulator; // on the very inputs that the device got wrong
} Evidence;

// Adds what this failing sample shows.
void evidence_examine(Evidence *evidence, const Sweep *failed, const Sample *sample);
// Looks for another order of storage in which the failing shapes pass, starting with this one.
void evidence_try_layouts(Evidence *evidence, const Sweep *failed, const Sample *example);
void evidence_add_inspection(Evidence *evidence, const Sample *sample);
