// Loops. A short one with a known count runs whole. Any other runs twice as written, and once more widened:
// with a fresh symbol for each number that the last pass changed, so that it stands for all later passes.
// A counted loop then runs its last pass too.
#pragma once

#include "host/interpret/machine.h"

void execute_loop(Machine *m, const IrNode *node);
