// Sees what a loop over platforms does when one of them has no device of the type that it wants.
#pragma once

#include "host/interpret/machine.h"

// Plans the path on which this call finds nothing, or begins it. Comes after the call's status is chosen.
void note_device_query(Machine *m, const Call *call);
// After each pass of a loop.
void note_search_pass(Machine *m, const IrNode *loop);
