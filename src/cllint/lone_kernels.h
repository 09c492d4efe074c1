// Checks the kernels of the input files, and of strings in host code, that no host was seen to launch.
#pragma once

#include "cllint/outcome.h"
#include "cllint/pass.h"

typedef struct {
    const Pass *pass;
    const Setup *setup;
    Catalogue *catalogue;
    DependencyLog *dependencies; // of the whole project
    Checker *checker;            // takes the findings
    Arena *arena;                // must outlive that
} LoneCheck;

// Changes with all that the command line and the choice of files say about these kernels.
uint64_t lone_kernels_digest(const Project *project, const Setup *setup);
// `launched` are those that hosts launch. Sets the counts and gaps of all kernels in `outcome`.
void check_lone_kernels(const LoneCheck *check, CheckedKernels launched, Outcome *outcome);
