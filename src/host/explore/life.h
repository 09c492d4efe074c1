// Runs a library's functions one after another, on one record, as its users would.
#pragma once

#include "host/interpret/machine.h"

// Calls each step of the world's life cycle. The rules see only the last. Until the summary of the set-up is
// complete, the path ends before that.
void run_life_cycle(Machine *m);

// The steps share one record. This gives it in place of the first unknown one of its type that a step sees,
// and any other pointer as it is.
Value as_subject(Machine *m, Value pointer, const IrType *type);
// The same for a step's parameter.
Value subject_for(Machine *m, const IrFunction *step, uint32_t index, Value unknown);
