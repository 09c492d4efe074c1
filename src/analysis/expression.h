// Evaluates expressions.
#pragma once

#include "analysis/condition.h"

// The node may be NULL.
Value evaluate(Machine *m, const IrNode *node);
// Runs the expression as code that may or may not run.
Value evaluate_weakly(Machine *m, const IrNode *node);
