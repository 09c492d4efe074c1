// A kernel's body as it runs in one launch whose sizes and arguments are all constants. Its branches on those
// fold away, and its loops with barriers are unrolled, so each access lies in one known phase.
#pragma once

#include "kernel/body/launch.h"

typedef struct ConcreteLaunch {
    // Stands in for an integer that the host supplies in memory, such as a field of a struct.
    int64_t (*setting)(const struct ConcreteLaunch *concrete, uint64_t key, Interval type);
    int values; // which ones that gives
    Launch launch;
} ConcreteLaunch;

// `signature` has a usage. The formulas belong to `numbers`.
const Usage *usage_in(Arena *arena, NumberPool *numbers, const Signature *signature,
                      const ConcreteLaunch *concrete);
