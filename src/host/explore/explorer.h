// Decides which paths to follow. The first takes the likeliest way at every fork. Each later one runs from
// the start again, repeats an earlier path's decisions up to a way that nobody took, and takes it.
#pragma once

#include "witness/evidence.h"

typedef struct Explorer Explorer;

// The evidence keeps the decisions of its paths.
Explorer *explorer_new(Evidence *evidence);
void explorer_free(Explorer *explorer);
// Goes on to another entry point.
void explorer_restart(Explorer *explorer);

// Starts the next path. False when every way has been taken. A way that was taken from an earlier entry point
// leads to no new code itself, and is taken again only `with_repeats`, to get past it.
bool explorer_next(Explorer *explorer, bool with_repeats);
// Starts a path that is the route but for one decision, and that plans no others.
void explorer_rerun(Explorer *explorer, const Route *route, uint32_t decision, uint32_t way);
// Sets the decision's way and records it, and returns its index. At least one way must not be closed.
uint32_t explorer_decide(Explorer *explorer, Decision *decision);
// The branch at `node` went this way because it had to.
void explorer_passed(Explorer *explorer, const IrNode *node, uint32_t way);
// The ways that this path was the first to take made a difference, so each entry point takes them again.
void explorer_mark_telling(Explorer *explorer);
// This way is closed only by what the path has assumed of `tested`.
void explorer_blocked(Explorer *explorer, const IrNode *node, uint32_t way, Number tested);
// This way would be taken if the call at `place` failed.
void explorer_suppose_failure(Explorer *explorer, const IrNode *node, uint32_t way, uint64_t place);
bool explorer_fails_at(const Explorer *explorer, uint64_t place);
// Such paths come last.
bool explorer_supposes_failure(const Explorer *explorer);
