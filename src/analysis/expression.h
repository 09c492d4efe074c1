// Evaluates expressions.
#pragma once

#include "analysis/condition.h"

// The node may be NULL.
Value evaluate(Machine *m, const IrNode *node);
