// The command line of cldiag --matmul.
#pragma once

#include "cldiag/matmul/check.h"

typedef struct {
    Options options;
    CheckOptions check;
    KernelSpec spec; // with neither a path nor a binary where the built-in kernels are wanted
} MatmulFlags;

// Reads the files too. Complains where it fails. Either way, `options` has to be cleared.
bool flags_parse(MatmulFlags *flags, Arena *arena, int argc, char **argv);
