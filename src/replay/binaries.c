// A driver's description of a kernel is written out as a declaration, and parsed as any source is.
#include "replay/binaries.h"

#include "model/kernel.h"

#include <CL/cl.h>
#include <string.h>

Binaries binaries_begin(Arena *arena, Coverage *coverage)
{
    return (Binaries){arena, coverage, g_hash_table_new(g_int64_hash, g_int64_equal),
                      g_hash_table_new(g_str_hash, g_str_equal)};
}

void binaries_end(Binaries *binaries)
{
    g_hash_table_unref(binaries->recipes);
    g_hash_table_unref(binaries->described);
}

static const Recipe *recipe_of_text(Binaries *binaries, KernelLibrary *library, const Site *site,
                                    Slice source)
{
    const Text *text = text_of_bytes(
        binaries->arena, arena_strndup(binaries->arena, source.text, source.length), source.length);
    Anchors anchors = site_anchors(site);
    return recipe_of_source(library, RECIPE_SOURCE, &anchors, &text, 1);
}

static void apply_to_program(Binaries *binaries, const Object *object, const TraceFact *fact)
{
    Program *program = object->program;
    const Recipe *earlier = g_hash_table_lookup(binaries->recipes, &fact->number);
    if (fact->name == FACT_BINARY_GIVEN) {
        if (!earlier && program->recipe && program->recipe->kind != RECIPE_BINARY)
            g_hash_table_insert(binaries->recipes,
                                arena_copy(binaries->arena, &fact->number, sizeof fact->number),
                                (void *)program->recipe);
    } else if (fact->name != FACT_BINARY_TAKEN) {
        program->recipe = recipe_of_text(binaries, program->library, object->made, fact->text);
        program->ignores_options = fact->name != FACT_SOURCE_TO_BUILD;
    } else if (earlier) {
        program->recipe = earlier;
        program->ignores_options = true;
    }
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_ANCHORED, 0);
}

// `fields` are its qualifier, its type and its name. A driver names a typedef or a struct without saying what
// it is, and gives a pipe the type of its packets.
static void write_parameter(GString *text, char *const *fields, unsigned index)
{
    const char *qualifier = fields[0];
    g_autofree char *type = g_strstrip(g_strndup(fields[1], strcspn(fields[1], "*")));
    bool is_number = matches("((unsigned |u)?(char|short|int|long)|float|double)(2|3|4|8|16)?$", type);
    bool is_pointer = strchr(fields[1], '*'), has_name = matches("[A-Za-z_]\\w*$", fields[2]);
    g_string_append(text, index ? ",\n    " : "\n    ");
    if (is_pointer && matches("(global|constant|local)$", qualifier))
        g_string_append_printf(text, "%s %s *", qualifier, is_number ? type : "void");
    else if (matches("(read|write)_only$", qualifier) &&
             matches("image([12]d(_array)?|1d_buffer|3d)_t$", type))
        g_string_append_printf(text, "%s %s ", qualifier, type);
    else if (!is_pointer && !qualifier[0] && (is_number || g_str_equal(type, "sampler_t")))
        g_string_append_printf(text, "%s ", type);
    else
        g_string_append(text, "unknown ");
    if (has_name)
        g_string_append(text, fields[2]);
    else
        g_string_append_printf(text, "parameter_%u", index);
}

static char *declaration_of(const char *name, const TraceFact *fact)
{
    g_autofree char *description = g_strndup(fact->text.text, fact->text.length);
    g_auto(GStrv) lines = g_strsplit(description, "\n", -1);
    guint described = g_strv_length(lines);
    GString *text =
        g_string_new("// The driver's description of a kernel in a binary.\ntypedef int unknown;\n");
    g_string_append_printf(text, "kernel void %s(", name);
    for (unsigned i = 0; i < fact->number; i++) {
        g_auto(GStrv) fields = g_strsplit(i < described ? lines[i] : "", "\t", 3);
        write_parameter(text, g_strv_length(fields) == 3 ? fields : (char *[]){"", "", ""}, i);
    }
    g_string_append(text, ") {}\n");
    return g_string_free(text, FALSE);
}

// The empty body says nothing of the real one.
static const Binding *without_guesses(Arena *arena, const Binding *parsed)
{
    Signature *signature = arena_copy(arena, parsed->signature, sizeof *signature);
    Param *params = arena_copy(arena, signature->params, signature->param_count * sizeof *params);
    for (Param *param = params; param < params + signature->param_count; param++) {
        if (strcmp(param->type->spelling, "unknown") == 0 ||
            g_str_has_suffix(param->type->spelling, " unknown"))
            param->kind = PARAM_UNKNOWN;
        if (param->kind == PARAM_UNKNOWN || (param->data && param->data->kind == TYPE_VOID))
            param->data = NULL;
    }
    *signature = (Signature){signature->name,
                             signature->span,
                             signature->param_count,
                             params,
                             .function = signature->function,
                             .listing = signature->listing};
    return arena_copy(arena, &(Binding){parsed->library, parsed->name, signature}, sizeof(Binding));
}

static const Binding *bind_declaration(Binaries *binaries, const Object *kernel, const char *declaration,
                                       bool has_types)
{
    KernelLibrary *library = kernel->kernel->program->program->library;
    const char *name = kernel->kernel->name;
    const Recipe *recipe = recipe_of_text(binaries, library, NULL, (Slice){declaration, strlen(declaration)});
    const Binding *parsed =
        recipe_bind(library, recipe_with_options(library, recipe, ""), name, &(Anchors){0});
    if (!parsed->signature)
        return kernel->kernel->binding;
    Arena *arena = &binaries->coverage->arena;
    const char *reason =
        arena_printf(arena,
                     "kernel '%s' comes from a binary, so only the number%s of its arguments "
                     "%s checked; name its source with --kernels",
                     name, has_types ? " and the types" : "", has_types ? "are" : "is");
    LIST_PUSH(arena, &binaries->coverage->cut_short, (Gap){kernel->made->span, reason});
    return without_guesses(binaries->arena, parsed);
}

static void apply_to_kernel(Binaries *binaries, const Object *object, const TraceFact *fact)
{
    Kernel *kernel = object->kernel;
    const Recipe *recipe = kernel->program ? kernel->program->program->recipe : NULL;
    if ((kernel->signature && kernel->binding->candidates.count <= 1) || !kernel->name || !recipe ||
        recipe->kind != RECIPE_BINARY || fact->number > KERNEL_MAX_ARGS)
        return;
    g_autofree char *declaration = declaration_of(kernel->name, fact);
    const Binding *binding = g_hash_table_lookup(binaries->described, declaration);
    if (!binding) {
        binding = bind_declaration(binaries, object, declaration, fact->text.length || !fact->number);
        g_hash_table_insert(binaries->described, arena_printf(binaries->arena, "%s", declaration),
                            (void *)binding);
    }
    kernel->binding = kernel->fitting = binding;
    kernel->signature = binding->signature;
}

bool binaries_apply(Binaries *binaries, const Handles *handles, const TraceFact *fact)
{
    const Object *object;
    switch (fact->name) {
    case FACT_BINARY_GIVEN:
    case FACT_BINARY_TAKEN:
    case FACT_SOURCE_TO_BUILD:
    case CL_PROGRAM_SOURCE:
        if ((object = handles_find(handles, HANDLE_PROGRAM, fact->handle)))
            apply_to_program(binaries, object, fact);
        return true;
    case CL_KERNEL_NUM_ARGS:
        if ((object = handles_find(handles, HANDLE_KERNEL, fact->handle)))
            apply_to_kernel(binaries, object, fact);
        return true;
    default:
        return false;
    }
}
