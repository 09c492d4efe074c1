// Tells a clock that paces a program from one that measures it.
#pragma once

#include "ir/ir.h"

// Whether the time that the statement reads only decides branches and the lengths of sleeps. `keeper` is the
// variable that it goes into, or NULL.
bool only_paces(const IrFunction *function, const IrNode *statement, const IrVar *keeper);
