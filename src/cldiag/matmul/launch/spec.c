// The shapes and parameters that a kernel is given, and the command line that repeats it.
#include "cldiag/matmul/launch/spec.h"

#include <string.h>

Shape spec_round_shape(const KernelSpec *spec, Shape shape)
{
    int longest = MAX(shape.m, MAX(shape.k, shape.n));
    for (Dim dim = 0; dim < DIM_COUNT; dim++)
        shape.size[dim] = (int)round_up(spec->square ? longest : shape.size[dim], spec->multiple.size[dim]);
    return shape;
}

bool spec_allows(const KernelSpec *spec, Shape shape)
{
    return shape_compare(spec_round_shape(spec, shape), shape) == 0;
}

int spec_changes(const KernelSpec *spec, Param param, int changes[MAX_CHANGES])
{
    // Alpha is 3, -1.25, 0.375, -2, -1 or 0, and beta is -2, 1.5, -0.75, 1, 3 or -1.
    static const int table[PARAM_COUNT][MAX_CHANGES] = {
        [PARAM_BATCH] = {2, 1, 3, 4, 8},
        [PARAM_TRANS] = {1},
        [PARAM_ALPHA] = {16, -18, -5, -24, -16, -8},
        [PARAM_BETA] = {-16, 12, -6, 8, 24, -8},
        [PARAM_LD] = {19, 37, 11, 1, 2, 4, 8, 16},
        [PARAM_OFFSET] = {21, 13, 67, 1, 2, 4, 8, 16},
        [PARAM_STRIDE] = {7, 3, 41, 1, 2, 4, 8, 16},
    };
    const Param kind = param_kind(param);
    // A kernel that needs its rows to be multiples needs them to start at multiples too.
    const int unit = kind < PARAM_LD ? 1 : spec->multiple.size[form_width(&spec->form, param - kind)];
    const bool must_be_whole = spec->whole_factors && (kind == PARAM_ALPHA || kind == PARAM_BETA);
    int count = 0;
    for (int i = 0; i < MAX_CHANGES && table[kind][i]; i++)
        if (!must_be_whole || table[kind][i] % FACTOR_STEPS == 0)
            changes[count++] = table[kind][i] * unit;
    return count;
}

// " --flag VALUE", quoted only where a shell needs it; or nothing, where the value has not changed.
static const char *flag_text(Arena *arena, const char *flag, const char *before, const char *after)
{
    if (g_str_equal(before, after))
        return "";
    bool plain = !after[strspn(after, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/")];
    g_autofree char *word = plain ? g_strdup(after) : g_shell_quote(after);
    return arena_printf(arena, " %s %s", flag, word);
}

static const char *operands_text(unsigned matrices)
{
    static const char *const texts[] = {"none", "A", "B", "A,B"};
    return texts[matrices % G_N_ELEMENTS(texts)];
}

static bool is_column_major(const KernelSpec *spec)
{
    return spec->form.by_columns >> MATRIX_C;
}

// Empty where nothing is transposed, and that goes without saying.
static const char *transposed_text(const KernelSpec *spec)
{
    unsigned transposed = spec->form.by_columns ^ (is_column_major(spec) ? ALL_MATRICES : 0);
    return transposed || spec->given.transposed ? operands_text(transposed) : "";
}

static Quantity multiple_text(const KernelSpec *spec)
{
    return shape_work(spec->multiple) > 1 || spec->given.multiple ? shape_text(spec->multiple)
                                                                  : (Quantity){""};
}

static const char *arithmetic_text(const KernelSpec *spec)
{
    bool is_half = spec->types.arithmetic == ELEMENT_HALF;
    return is_half || spec->given.arithmetic ? elements[spec->types.arithmetic].name : "";
}

const char *spec_flags(Arena *arena, const KernelSpec *before, const KernelSpec *after)
{
    const char *const flags[] = {
        flag_text(arena, "--args", before->launch.args, after->launch.args),
        flag_text(arena, "--global", before->launch.global, after->launch.global),
        flag_text(arena, "--local", before->launch.local, after->launch.local),
        flag_text(arena, "--loop", before->launch.loop, after->launch.loop),
        flag_text(arena, "--type", types_text(before->types).text, types_text(after->types).text),
        flag_text(arena, "--arithmetic", arithmetic_text(before), arithmetic_text(after)),
        after->square > before->square ? " --square" : "",
        flag_text(arena, "--multiple", multiple_text(before).text, multiple_text(after).text),
        is_column_major(after) > is_column_major(before) ? " --column-major" : "",
        flag_text(arena, "--transposed", transposed_text(before), transposed_text(after)),
        flag_text(arena, "--shared", operands_text(before->form.shared), operands_text(after->form.shared)),
        after->zeroed > before->zeroed ? " --zeroed" : "",
        after->uninitialized > before->uninitialized ? " --uninitialized" : "",
        NULL,
    };
    g_autofree char *text = g_strjoinv("", (char **)flags);
    return arena_printf(arena, "%s", text);
}

static const char *file_flag(Arena *arena, const char *flag, const char *path, const char *name)
{
    return path ? flag_text(arena, flag, "", name ? arena_printf(arena, "%s:%s", path, name) : path) : "";
}

const char *spec_command(Arena *arena, const KernelSpec *spec, Shape shape, unsigned device)
{
    const char *kernel =
        spec->builtin ? flag_text(arena, "--type", "", types_text(spec->types).text)
                      : arena_printf(arena, "%s%s%s%s", file_flag(arena, "--kernel", spec->path, spec->name),
                                     file_flag(arena, "--binary", spec->binary_path, spec->name),
                                     flag_text(arena, "--build-options", "", spec->build_options),
                                     spec_flags(arena, &(KernelSpec){0}, spec));
    const char *seed = spec->seed == DEFAULT_SEED ? "" : arena_printf(arena, " --seed %u", spec->seed);
    return arena_printf(arena, "cldiag --matmul --device %u%s%s --shape %s", device, kernel, seed,
                        shape_text(shape).text);
}
