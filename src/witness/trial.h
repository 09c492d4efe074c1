// Finds out which decisions bring each claim about, by running its witness again with one of them changed.
#pragma once

#include "witness/evidence.h"

// Runs the route with that decision going `way`. False, with nothing run, once the budget is spent.
typedef bool Rerun(const Route *route, uint32_t decision, uint32_t way, void *data);

// Gives each claim of the entry point its verdict, and makes the evidence ready for the next one. False where
// a claim fell only because the solver or the budget gave out.
bool try_claims(Evidence *evidence, Rerun *rerun, void *data);
