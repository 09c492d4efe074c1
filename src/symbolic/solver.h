// Decides whether conditions can hold together. It looks for an example by itself first, and asks Z3 only
// where that fails. Its budget counts steps, so an answer does not depend on the machine.
#pragma once

#include "symbolic/example.h"
#include "symbolic/logic.h"

// For one thread at a time. It costs nothing until it needs Z3, and remembers Z3's answers.
typedef struct Solver Solver;

Solver *solver_new(void);
void solver_free(Solver *solver);

// The search starts from `example`. With TRUTH_YES that satisfies the conditions, and else it may have
// changed.
Truth solver_satisfy(Solver *solver, Conditions conditions, Example *example);
