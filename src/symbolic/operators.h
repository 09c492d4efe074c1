// C's operators on formulas, for host and kernel code alike.
#pragma once

#include "ir/ir.h"
#include "symbolic/logic.h"

// `a op b`, for a binary operator up to OP_OR; unknown where no formula says it. A formula that is shifted
// right, or rounded down by a mask such as `~15`, is taken not to be negative, so that it is a quotient.
Number number_apply(IrOp op, Number a, Number b);
// The values of an integer or a boolean type; any for another.
Interval type_interval(const IrType *type);
