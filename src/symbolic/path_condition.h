// What one path has assumed. Intervals answer the questions that come up on the way, which is quick but may
// miss a contradiction. The solver looks at the whole only when something is at stake.
#pragma once

#include "symbolic/solver.h"

typedef struct PathCondition PathCondition;

PathCondition *path_condition_new(void);
void path_condition_free(PathCondition *path);

// Whether the number is other than 0.
Truth path_truth(const PathCondition *path, Number number);
Interval path_interval(const PathCondition *path, Number number);
// Whether the path has assumed anything about this very number.
bool path_constrains(const PathCondition *path, Number number);

// The path goes on only where the condition holds.
void path_assume(PathCondition *path, Number condition);
// The evaluator is exact only while the value is in the interval, as where a sum does not overflow. That
// closes no branch, and a path that contradicts it is in doubt rather than impossible.
void path_suppose(PathCondition *path, Number value, Interval interval);
// A supposition that closes branches too.
void path_suppose_firmly(PathCondition *path, Number condition);
// The assumptions and suppositions so far.
uint32_t path_length(const PathCondition *path);

typedef enum {
    PATH_RUNS,
    PATH_IN_DOUBT,  // a supposition fails, or the solver gave up on a guess
    PATH_UNDECIDED, // the solver gave up on free values
    PATH_REFUTED,
} Feasibility;

// Whether some input takes the path and makes `premise` true. For the last two answers, `*refuted` is the
// index of the assumption at fault, or the length where that is the premise.
Feasibility path_check(PathCondition *path, Solver *solver, Number premise, uint32_t *refuted);
// That input, until the path changes.
const Example *path_example(const PathCondition *path);
