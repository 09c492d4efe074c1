// Functions and lambdas that a library keeps, or calls for the user.
#pragma once

#include "host/library/builtin.h"

// These two are for a call whose argument `first` is the target, and whose later ones are meant for that.
bool can_call(const Invocation *call, uint32_t first, Value target);
Value call_function(Machine *m, const Invocation *call, uint32_t first, Value target);
// Makes a std::function from the value, which is of the type `given`.
void keep_function(Machine *m, Value object, Value target, const IrType *given, const IrNode *at);
