// How long objects last: scopes, temporaries, destructors and the heap.
#pragma once

#include "host/memory/memory.h"

typedef struct {
    uint32_t live, unheld;
} Scope;

Scope open_scope(const Machine *m);
// Ends the variables and temporaries that began since the scope opened. `at` is what ends them.
void close_scope(Machine *m, Scope scope, const IrNode *at);
void close_temporaries(Machine *m, Scope scope, const IrNode *at);
// Control will never come back to the scope, so what its variables hold is out of our sight.
void abandon_scope(Machine *m, Scope scope);
void keep_temporaries(Machine *m, Scope scope);
// Its clean-up function has run, and was the last to see it.
void end_record(Machine *m, HostBlock *record, const IrFunction *clean_up);

HostBlock *allocate(Machine *m, Number size, Fill fill, const char *allocator, const IrNode *at);
// `free` and its like.
void deallocate(Machine *m, Value pointer, const IrNode *at);
// Runs the destructors of a static object and of what it owns. The memory and its handles stay.
void destroy_static(Machine *m, HostBlock *block, const IrNode *at);
Value evaluate_new(Machine *m, const IrNode *node);
void evaluate_delete(Machine *m, const IrNode *node);
