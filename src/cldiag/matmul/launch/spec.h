// Everything that says what to check: the kernel, its launch and the shapes that it claims to handle.
#pragma once

#include "base/arena.h"
#include "base/source.h"
#include "cldiag/matmul/launch/launch.h"

enum { DEFAULT_SEED = 1 };

// The strings belong to the caller.
typedef struct {
    const char *builtin;            // the name of one of our own kernels, or NULL for the user's
    const char *path, *binary_path; // either may be NULL
    const char *source;
    Slice binary;
    const char *name; // NULL for the program's only kernel
    const char *build_options;
    LaunchFlags launch;

    Element element;
    bool element_given;
    bool square, column_major;
    bool zeroed;      // C starts as zeros
    bool scales_c;    // the kernel multiplies C by a beta of zero, so C must start as numbers
    Shape multiple;   // what each dimension is a multiple of
    Shape only_shape; // zeros unless --shape was given
    guint32 seed;
} KernelSpec;

// The least shape that the spec allows and that is no smaller. A square takes the longest side.
Shape spec_round_shape(const KernelSpec *spec, Shape shape);
bool spec_allows(const KernelSpec *spec, Shape shape);
// The command that runs this spec on one shape and device.
const char *spec_command(Arena *arena, const KernelSpec *spec, Shape shape, unsigned device);
// As a shell reads it: quoted only where it has to be.
const char *shell_word(Arena *arena, const char *text);
