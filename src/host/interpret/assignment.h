// Assignments and increments, and the names that values take from the variables that hold them.
#pragma once

#include "host/interpret/machine.h"

Value evaluate_assignment(Machine *m, const IrNode *node);
Value evaluate_increment(Machine *m, const IrNode *node);
// Gives a nameless object, block or symbol the name of the variable that now holds it.
void name_value(Machine *m, Value value, const char *name);
