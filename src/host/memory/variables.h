// Finds the block behind a variable or a literal, and makes it on first use.
#pragma once

#include "host/memory/cells.h"

Value locate_variable(Machine *m, const IrVar *var);
Value locate_literal(Machine *m, const IrNode *literal);

// A block for the variable that belongs to no frame.
HostBlock *variable_block(Machine *m, const IrVar *var, BlockKind kind, Fill fill);
// An automatic variable or a parameter of the current frame begins its life, unset.
Value begin_variable(Machine *m, const IrVar *var, const IrNode *at);
void declare_variable(Machine *m, const IrNode *declaration);
// Begins the variable as a reference to `source`, or as a copy of it.
void bind_variable(Machine *m, const IrVar *var, Value source, const IrNode *at);
