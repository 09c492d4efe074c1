// The shapes that a recipe allows, and the command line that repeats it.
#include "cldiag/matmul/recipe.h"

#include <string.h>

Shape recipe_admit(const Recipe *recipe, Shape shape)
{
    int longest = MAX(shape.m, MAX(shape.k, shape.n));
    for (Dim dim = 0; dim < DIM_COUNT; dim++)
        shape.size[dim] =
            (int)round_up(recipe->square ? longest : shape.size[dim], recipe->multiple.size[dim]);
    return shape;
}

bool recipe_allows(const Recipe *recipe, Shape shape)
{
    return shape_compare(recipe_admit(recipe, shape), shape) == 0;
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

static void add_kernel(Arena *arena, GString *command, const Recipe *recipe)
{
    add_file(arena, command, "--kernel", recipe->path, recipe->name);
    add_file(arena, command, "--binary", recipe->binary_path, recipe->name);
    add_flag(arena, command, "--build-options", recipe->build_options);
    add_flag(arena, command, "--args", recipe->launch.args);
    add_flag(arena, command, "--global", recipe->launch.global);
    add_flag(arena, command, "--local", recipe->launch.local);
    add_flag(arena, command, "--loop", recipe->launch.loop);
    g_string_append(command, recipe->column_major ? " --column-major" : "");
    g_string_append(command, recipe->zeroed ? " --zeroed" : "");
}

const char *recipe_command(Arena *arena, const Recipe *recipe, Shape shape, unsigned device)
{
    g_autoptr(GString) command = g_string_new(NULL);
    g_string_printf(command, "cldiag --matmul --device %u", device);
    if (!recipe->builtin)
        add_kernel(arena, command, recipe);
    if (recipe->builtin || recipe->element != ELEMENT_FLOAT)
        add_flag(arena, command, "--type", element_name(recipe->element));
    if (recipe->seed != DEFAULT_SEED)
        g_string_append_printf(command, " --seed %u", recipe->seed);
    return arena_printf(arena, "%s --shape %s", command->str, shape_text(shape).text);
}
