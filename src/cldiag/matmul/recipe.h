// Everything that says what to check: the kernel, its launch and the shapes that it claims to handle.
#pragma once

#include "base/arena.h"
#include "base/source.h"
#include "cldiag/matmul/launch.h"

enum { DEFAULT_SEED = 1 };

// The strings belong to the caller.
typedef struct {
    const char *builtin;            // the name of one of our own kernels, or NULL for the user's
    const char *path, *binary_path; // either may be NULL
    const char *source;
    Slice binary;
    const char *name; // NULL for the program's only kernel
    const char *build_options;
    Launch launch;

    Element element;
    bool element_given;
    bool square, column_major;
    bool zeroed;      // C starts as zeros
    bool scales_c;    // the kernel multiplies C by a beta of zero, so C must start as numbers
    Shape multiple;   // what each dimension is a multiple of
    Shape only_shape; // zeros unless --shape was given
    guint32 seed;
} Recipe;

// The least shape that the recipe allows and that is no smaller. A square takes the longest side.
Shape recipe_admit(const Recipe *recipe, Shape shape);
bool recipe_allows(const Recipe *recipe, Shape shape);
// The command that runs this recipe on one shape and device.
const char *recipe_command(Arena *arena, const Recipe *recipe, Shape shape, unsigned device);
// As a shell reads it: quoted only where it has to be.
const char *shell_word(Arena *arena, const char *text);
