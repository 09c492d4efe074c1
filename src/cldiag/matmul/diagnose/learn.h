// Finds the simplest condition that separates the passing shapes from the failing ones.
#pragma once

#include "cldiag/matmul/diagnose/condition.h"
#include "cldiag/matmul/run/sweep.h"

// Every passing sample meets the result. Pure. For square shapes it speaks of N alone.
Condition learn_condition(const Samples *samples, bool square);
// Drops the clauses that too few failing samples support for them to be told to a user.
Condition learn_keep_supported(Condition condition, const Samples *samples);
