// Forgets what code that we do not follow may have changed.
#pragma once

#include "host/interpret/machine.h"

// What code that we do not follow may do with the memory that it can reach.
typedef enum {
    SIGHT_MAY_KEEP = 1,   // keep or use the handles
    SIGHT_MAY_CHANGE = 2, // change the data
    SIGHT_ANYTHING = 3,
} Sight;

void escape_object(Machine *m, Object *object);
void lose_sight(Machine *m, Value value, Sight sight);
void lose_sight_of(Machine *m, HostBlock *block, Extent extent, Sight sight);
// The block stands for one of two others, and is written: either may have changed.
void write_either(Machine *m, HostBlock *block);
// The pointer has an unknown index, so any element may be reached through it.
void lose_sight_of_elements(Machine *m, Value pointer);
// A function that we have no source for runs.
void run_unseen_code(Machine *m);
// One of the user's functions runs and is not followed: it may set any global that the program ever sets.
void run_skipped_code(Machine *m, Sight sight);
