// Fills in the flags that the user left out, from the kernel's signature and from a few trial launches.
#pragma once

#include "cldiag/matmul/run/runner.h"

typedef struct {
    const char *flags; // what was inferred, as on a command line; empty for nothing
    const char *error; // NULL, or why the kernel cannot be launched
    const char *held;  // NULL, or the parameters that never vary, with their values
} Inference;

// Completes the runner's spec, and checks it against the signature.
Inference infer_flags(Arena *arena, Runner *runner);
