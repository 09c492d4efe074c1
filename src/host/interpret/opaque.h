// Operations that a Number cannot express. Each gives a symbol, which is the same for the same operands.
#pragma once

#include "host/interpret/machine.h"

// Beside these, any IrOp is an operation.
enum { OPAQUE_LENGTH = -1, OPAQUE_COMPARISON = -2, OPAQUE_SETTING = -3 };

Number opaque_result(Machine *m, int operation, Number a, Number b);
GHashTable *opaque_table_new(void);
