// Puts formulas to Z3 as linear arithmetic over integers. Whatever is not linear becomes a number of its own,
// so "no" is always true of the formulas, and an example has yet to be checked.
#pragma once

#include "symbolic/example.h"
#include "symbolic/logic.h"

typedef struct LinearSolver LinearSolver;

// The first one loads Z3.
LinearSolver *linear_solver_new(void);
void linear_solver_free(LinearSolver *solver);

// Changes the example only with TRUTH_YES.
Truth linear_satisfy(LinearSolver *solver, Conditions conditions, Example *example);
// Whether the atom is linear where its operands are.
bool is_linear_operation(const Atom *atom);
