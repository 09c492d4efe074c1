// What a loop's passes do to its numbers: which change, and which of those count.
#pragma once

#include "host/interpret/machine.h"

// Where a pass began.
typedef struct {
    uint32_t changes, serial;
} Mark;

static inline Mark mark_pass(const Machine *m)
{
    return (Mark){m->loops.changes.count, m->memory.serial};
}

// Gives each number that has changed since the mark a symbol, which stands for its values in all later
// passes. True where something that was a constant is one no longer.
bool widen(Machine *m, Mark since, bool constants_only, Freedom freedom);

// The variables that each pass of a loop moves by the same stride, with a value for each.
typedef struct {
    Value address;
    Number number;
} Counter;

typedef LIST(Counter) Counters;

// As they will be `passes` passes on, which may be unknown. The mark is that of the latest pass.
Counters counters_after(Machine *m, const IrNode *loop, Mark since, Number passes);
void set_counters(Counters counters);
// Whether the loop's condition compares such a variable, and nothing else in the loop waits for it to reach a
// value.
bool is_counted(const Machine *m, const IrNode *loop);
