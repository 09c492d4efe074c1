// Decides which paths to follow. The first takes the likeliest way at every fork. Each later one runs from
// the start again, repeats an earlier path's choices up to a way that nobody took, and takes it.
#pragma once

#include "ir/ir.h"

typedef struct Explorer Explorer;

typedef struct {
    uint64_t place;
    const IrNode *node;
    uint32_t way_count;
    const uint8_t *ways; // of Way
} Fork;

typedef enum {
    WAY_CLOSED, // impossible on this path, or not worth one
    WAY_OUT,    // leaves early, so it needs a path of its own
    WAY_OPEN,
    WAY_LIKELY,
} Way;

Explorer *explorer_new(void);
void explorer_free(Explorer *explorer);
// Goes on to another entry point.
void explorer_restart(Explorer *explorer);

// Starts the next path. False when every way has been taken. A way that was taken from an earlier entry point
// leads to no new code, but may contradict a finding: it is taken again only if this entry `has_findings`.
bool explorer_next(Explorer *explorer, bool has_findings);
// Gives up the paths that would only repeat a helper's other way in one more of its calls.
void explorer_hurry(Explorer *explorer);
// The index of the way to take. At least one must not be closed.
uint32_t explorer_choose(Explorer *explorer, const Fork *fork);
// The path has a new error, which may come only of a case that it guessed and that no caller ever gives.
// The same path with each other case goes first, the latest guess before the earlier ones.
void explorer_challenge(Explorer *explorer);
// The path has ended. Returns the steps that count against its entry point: challenges have a bound of their
// own.
int64_t explorer_charge(Explorer *explorer, int64_t steps);
// The branch at `node` went this way because it had to.
void explorer_passed(Explorer *explorer, const IrNode *node, uint32_t way);
// This way would be taken if the call at `place` failed.
void explorer_suppose_failure(Explorer *explorer, const IrNode *node, uint32_t way, uint64_t place);
bool explorer_fails_at(const Explorer *explorer, uint64_t place);
// Such paths come last.
bool explorer_supposes_failure(const Explorer *explorer);
