// Where a release may be added: it must be right on every path that reaches it, not only on the one that
// leaks.
#pragma once

#include "ir/ir.h"

// Whether the variable holds the reference that `making` gave it, and no other code has it, whenever `exit`
// is reached: the start of a statement or, with `at_end`, the end of a block.
bool owns_handle_at(const IrVar *var, const IrNode *making, const IrNode *exit, bool at_end);
