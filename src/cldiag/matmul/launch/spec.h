// Everything that says what to check: the kernel, its launch and the shapes that it claims to handle.
#pragma once

#include "base/arena.h"
#include "base/source.h"
#include "cldiag/matmul/launch/element.h"
#include "cldiag/matmul/launch/launch.h"

enum { DEFAULT_SEED = 1, MAX_CHANGES = 8 };

// The strings belong to the caller.
typedef struct {
    const char *builtin;            // the name of one of our own kernels, or NULL for the user's
    const char *path, *binary_path; // either may be NULL
    const char *source;
    int include_folder; // a descriptor of the source's folder, or 0
    Slice binary;
    const char *name; // NULL for the program's only kernel
    const char *build_options;
    LaunchFlags launch;

    Types types;
    Form form;          // the plain one, with the layout
    unsigned params;    // a bit for each Param that the launch passes, and that is therefore varied
    bool whole_factors; // alpha and beta cannot be fractions
    bool square;
    bool zeroed;        // C starts as zeros
    bool uninitialized; // C may hold NaN where beta is 0
    bool scales_c;      // the kernel may multiply C by a beta of zero, so C must start as numbers
    struct {
        bool types, arithmetic, transposed, multiple;
    } given;          // as flags, and so not to be inferred
    Shape multiple;   // what each dimension is a multiple of
    Shape only_shape; // zeros unless --shape was given
    guint32 seed;
    bool skips_uninitialized; // under Oclgrind
} KernelSpec;

// The least shape that the spec allows and that is no smaller. A square takes the longest side.
Shape spec_round_shape(const KernelSpec *spec, Shape shape);
bool spec_allows(const KernelSpec *spec, Shape shape);
// Writes the changes of one parameter that are worth trying, the most telling first. Gives their number.
int spec_changes(const KernelSpec *spec, Param param, int changes[MAX_CHANGES]);

static inline bool spec_varies(const KernelSpec *spec, Param param)
{
    return spec->params >> param & 1;
}

// The flags that turn `before` into `after`, each after a space.
const char *spec_flags(Arena *arena, const KernelSpec *before, const KernelSpec *after);
// The command that runs this spec on one shape and device.
const char *spec_command(Arena *arena, const KernelSpec *spec, Shape shape, unsigned device);
