// Gives programs that were made from binaries their source, or failing that their kernels' parameters.
#pragma once

#include "replay/handles.h"
#include "report/coverage.h"

typedef struct {
    Arena *arena;
    Coverage *coverage;
    GHashTable *recipes;   // by the hash of a binary that any process of the run has asked for
    GHashTable *described; // from a kernel's declaration to its Binding
} Binaries;

Binaries binaries_begin(Arena *arena, Coverage *coverage);
void binaries_end(Binaries *binaries);

// False where the fact is about something else.
bool binaries_apply(Binaries *binaries, const Handles *handles, const TraceFact *fact);
