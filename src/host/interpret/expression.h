// Evaluates expressions.
#pragma once

#include "host/interpret/condition.h"

// The node may be NULL.
Value evaluate(Machine *m, const IrNode *node);
