// What a call may have done, where we do not follow it. Each gives the call's result.
#pragma once

#include "host/library/builtin.h"
#include "host/memory/escape.h"

// A function of a system library, which knows nothing of the program's globals.
Value call_unknown_library(Machine *m, const Invocation *call);
// A function that we have no source for.
Value call_unseen(Machine *m, const Invocation *call);
// A function that runs, or waits for, a callback that the program gave away earlier.
Value call_back(Machine *m, const Invocation *call);
// One of the user's functions that is too large, too deep or recursive.
Value skip_function(Machine *m, const Invocation *call, const IrFunction *function);

// A lambda that releases a handle may be kept as a guard, and run by a destructor that we cannot follow.
void invalidate_guarded(Machine *m, const IrFunction *lambda);
// Invalidates each argument from `first` on, as far as its parameter's type allows.
void invalidate_arguments(Machine *m, const Invocation *call, uint32_t first, Invalidation how);
// The function is kept in the block, which may be NULL, and so runs wherever that gets to.
void lend_function(Machine *m, Value function, const HostBlock *holder);
