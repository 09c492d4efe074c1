// A program may keep its kernels by name. Where we did not see such a registry filled, the kernel that comes
// out of it under a kernel's name is taken to be that kernel.
#pragma once

#include "host/library/builtin.h"

// Has the memory behind `entry` remember the key, if we know nothing else of it.
void note_key(Machine *m, Value entry, const Text *key, const IrNode *at);
// The identity of a handle that lies in the block, or NULL.
const void *kernel_under_key(Machine *m, const HostBlock *block, HandleKind kind);
// The call's result, or in place of a kernel that we know nothing of, the one that an argument names.
Value suppose_lookup(Machine *m, const Invocation *call, Value result);
// Gives the call's kernel, if we know nothing of it, the names that its variable or field is filled under.
void identify_kernel(Machine *m, const Call *call);
