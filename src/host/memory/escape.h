// Forgets what code that we do not follow may have changed.
#pragma once

#include "host/interpret/machine.h"

// What code that we do not follow may do with the memory that it can reach.
typedef enum {
    MAY_KEEP = 1,   // keep or use the handles
    MAY_CHANGE = 2, // change the data
    MAY_DO_ANYTHING = 3,
    MAY_CHANGE_BEYOND = 4, // change not this memory, but what its pointers lead to
} Invalidation;

// For memory that the code sees as constant.
static inline Invalidation as_constant(Invalidation how)
{
    return (how & MAY_KEEP) | (how & ~MAY_KEEP ? MAY_CHANGE_BEYOND : 0);
}

void escape_object(Machine *m, Object *object);
void invalidate(Machine *m, Value value, Invalidation how);
void invalidate_extent(Machine *m, HostBlock *block, Extent extent, Invalidation how);
// The block stands for one of two others, and is written: either may have changed.
void write_either(Machine *m, HostBlock *block);
// The pointer has an unknown index, so any element may be reached through it.
void invalidate_elements(Machine *m, Value pointer);
// A function that we have no source for runs.
void run_unseen_code(Machine *m);
// One of the user's functions runs and is not followed: it may set any global that the program ever sets.
void run_skipped_code(Machine *m, Invalidation how);
