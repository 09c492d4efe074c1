// The shapes that a spec allows, and the command line that repeats it.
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

const char *shell_word(Arena *arena, const char *text)
{
    bool plain = !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/")];
    g_autofree char *word = plain ? g_strdup(text) : g_shell_quote(text);
    return arena_printf(arena, "%s", word);
}

static void add_flag(Arena *arena, GString *command, const char *flag, const char *value)
{
    if (value && *value)
        g_string_append_printf(command, " %s %s", flag, shell_word(arena, value));
}

static void add_file(Arena *arena, GString *command, const char *flag, const char *path, const char *name)
{
    if (path)
        add_flag(arena, command, flag, name ? arena_printf(arena, "%s:%s", path, name) : path);
}

static void add_kernel(Arena *arena, GString *command, const KernelSpec *spec)
{
    add_file(arena, command, "--kernel", spec->path, spec->name);
    add_file(arena, command, "--binary", spec->binary_path, spec->name);
    add_flag(arena, command, "--build-options", spec->build_options);
    add_flag(arena, command, "--args", spec->launch.args);
    add_flag(arena, command, "--global", spec->launch.global);
    add_flag(arena, command, "--local", spec->launch.local);
    add_flag(arena, command, "--loop", spec->launch.loop);
    g_string_append(command, spec->column_major ? " --column-major" : "");
    g_string_append(command, spec->zeroed ? " --zeroed" : "");
}

const char *spec_command(Arena *arena, const KernelSpec *spec, Shape shape, unsigned device)
{
    g_autoptr(GString) command = g_string_new(NULL);
    g_string_printf(command, "cldiag --matmul --device %u", device);
    if (!spec->builtin)
        add_kernel(arena, command, spec);
    if (spec->builtin || spec->element != ELEMENT_FLOAT)
        add_flag(arena, command, "--type", element_name(spec->element));
    if (spec->seed != DEFAULT_SEED)
        g_string_append_printf(command, " --seed %u", spec->seed);
    return arena_printf(arena, "%s --shape %s", command->str, shape_text(shape).text);
}
