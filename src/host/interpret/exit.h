// The end of a program in good order: its atexit handlers and the destructors of its static objects.
#pragma once

#include "host/library/builtin.h"

// The builtin for atexit().
Value run_at_exit(Machine *m, const Invocation *call);
// A static object has been constructed. `is_early` where that was before the driver was loaded.
void destroy_at_exit(Machine *m, HostBlock *block, bool is_early);
void exit_in_order(Machine *m, const IrNode *at);
