// What an evaluation found, as plain data and as bytes for the cache. The diagnostics are as the rules made
// them, before suppressions, the choice of rules and the baseline apply.
#pragma once

#include "cllint/annotations.h"
#include "host/explore/reach.h"
#include "kernel/library.h"
#include "report/diagnostic.h"

typedef struct {
    LIST(Diagnostic *) diagnostics;

    CheckedKernels checked;
    Gaps kernels_unchecked;
    KernelSites sites;
    Annotations annotations; // only for an editor

    // Of a part.
    ReachedList reached;
    KernelNames sought;
    uint64_t sought_digest; // of what the catalogue had for those

    // Of the whole project.
    unsigned kernels;
    Gaps cut_short;
} Outcome;

GBytes *outcome_encode(const Outcome *outcome);
// False where `bytes` is NULL, or no outcome.
bool outcome_decode(Outcome *outcome, Arena *arena, GBytes *bytes);
