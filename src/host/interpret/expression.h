// Evaluates expressions.
#pragma once

#include "host/interpret/symbols.h"

// The node may be NULL.
Value evaluate(Machine *m, const IrNode *node);
