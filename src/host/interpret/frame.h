// Runs the body of one of the user's functions.
#pragma once

#include "host/library/builtin.h"

Value run_function(Machine *m, const Invocation *call, const IrFunction *function);
// Runs the path's first function, with any arguments.
Value call_entry(Machine *m, const IrFunction *entry);
