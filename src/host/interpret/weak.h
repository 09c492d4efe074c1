// Runs code that may or may not run. What it stores is joined with what was there, as `guard ? new : old`
// where the guard is known.
#pragma once

#include "host/interpret/machine.h"

static inline Weakness strong(void)
{
    return (Weakness){0, number_of(1)};
}

// From here on code runs only where the condition holds, which may be unknown. Returns what to go back to.
Weakness weaken(Machine *m, Number condition, Freedom freedom);

// The node may be NULL. Whatever a jump in a statement would have skipped stays weak afterwards.
void execute_weakly(Machine *m, const IrNode *node, Number condition, Freedom freedom);
Value evaluate_weakly(Machine *m, const IrNode *node, Number condition);
// Leaves code that was entered with `outer`: what follows is weak only if the function may have returned.
void restore_weakness(Machine *m, Weakness outer);
// The path goes on only where the condition holds, if the code at hand is running at all.
void assume(Machine *m, Number condition);
