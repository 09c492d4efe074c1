// Where two devices disagree about the same kernel.
#pragma once

#include "cldiag/matmul/check.h"

typedef LIST(Check) Checks;

typedef struct {
    const Check *right, *wrong; // at the smallest such shape
    Shape smallest;
    unsigned count, shared; // the shapes on which they differ, and those that both ran
} Disagreement;

typedef LIST(Disagreement) Disagreements;

Disagreements compare_devices(Arena *arena, const Checks *checks);
