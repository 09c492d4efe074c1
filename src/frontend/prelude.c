#include "frontend/prelude.h"

#include "frontend/stand_ins.h"

#include <string.h>

static bool lacks_bindings(const Survey *survey, IrLanguage language)
{
    return language == LANGUAGE_CXX && survey->names_bindings && !survey->bindings && !survey->declares_api;
}

static bool lacks_api(const Survey *survey)
{
    return survey->names_api && !survey->includes_api && !survey->bindings && !survey->declares_api;
}

bool prelude_has_exceptions(const Survey *survey)
{
    return g_tree_lookup(survey->settings, "CL_HPP_ENABLE_EXCEPTIONS") ||
           g_tree_lookup(survey->settings, "__CL_ENABLE_EXCEPTIONS") || survey->names_exceptions;
}

static const char *handles(const Survey *survey)
{
    return survey->defines_handles ? "" : own_header("handles.h");
}

static bool is_opencl_setting(const char *setting)
{
    return strstr(setting, "CL_") || g_str_has_prefix(setting, "__NO_STD_");
}

// The fewer settings are written, the more files share one precompiled header.
static bool matters(const char *setting, bool has_bindings)
{
    if (g_str_has_suffix(setting, "_ENABLE_EXCEPTIONS"))
        return false;
    return has_bindings || !g_str_has_prefix(setting, "CL_USE_DEPRECATED"); // in C they silence warnings
}

static void add_settings(GString *text, const Survey *survey, bool of_opencl, bool has_bindings)
{
    for (GTreeNode *node = g_tree_node_first(survey->settings); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node), *value = g_tree_node_value(node);
        if (is_opencl_setting(name) == of_opencl && matters(name, has_bindings))
            g_string_append_printf(text, "#define %s %s\n", name, value);
    }
}

// Takes the text, and leaves it empty.
static void add_layer(Arena *arena, Prelude *prelude, GString *text)
{
    if (text->len)
        prelude->layers[prelude->count++] = arena_strndup(arena, text->str, text->len);
    g_string_truncate(text, 0);
}

static void add_opencl(GString *text, const Survey *survey, const char *header)
{
    g_string_append(text, handles(survey));
    if (!header)
        return;
    add_settings(text, survey, true, header != installed_header("CL/cl.h"));
    g_string_append_printf(text, "#define CLLINT_OPENCL %s\n%s", header, own_header("api.h"));
}

// These take long to read, or hold templates that do, and no macro of the user's is meant to change them.
static void add_large_headers(GString *text, const Survey *survey, unsigned layer)
{
    static const char *const standard[] = {"atomic",
                                           "complex",
                                           "condition_variable",
                                           "deque",
                                           "filesystem",
                                           "functional",
                                           "future",
                                           "list",
                                           "mutex",
                                           "numeric",
                                           "queue",
                                           "random",
                                           "regex",
                                           "set",
                                           "stack",
                                           "thread",
                                           "unordered_map",
                                           "unordered_set",
                                           "valarray",
                                           NULL};
    for (const char *const *name = standard; *name; name++) {
        const Visit *visit = g_hash_table_lookup(survey->visits, g_intern_string(*name));
        if (visit && visit->layer == layer)
            g_string_append_printf(text, "#include <%s>\n", *name);
    }
}

static const char *lacking_header(const Survey *survey, IrLanguage language)
{
    if (lacks_bindings(survey, language))
        return installed_header("CL/cl.hpp");
    return lacks_api(survey) ? installed_header("CL/cl.h") : NULL;
}

Prelude full_prelude(Arena *arena, const Survey *survey, const Sharing *sharing, IrLanguage language)
{
    const char *opencl =
        survey->bindings && language == LANGUAGE_CXX ? survey->bindings : lacking_header(survey, language);
    if (!opencl && survey->includes_api)
        opencl = installed_header("CL/cl.h");
    Prelude prelude = {0};
    g_autoptr(GString) text = g_string_new(NULL);
    add_settings(text, survey, false, false);
    add_layer(arena, &prelude, g_string_append(text, own_header("library.h")));
    add_opencl(text, survey, opencl);
    add_layer(arena, &prelude, text);
    for (uint32_t i = 0; sharing->has_libraries && i < survey->libraries.count; i++)
        g_string_append_printf(text, "#include <%s>\n", survey->libraries.items[i]->name);
    prelude.libraries = text->len ? prelude.count : 0;
    add_layer(arena, &prelude, text);
    for (unsigned i = 0; i < sharing->count; i++) {
        add_large_headers(text, &sharing->moved, i);
        add_layer(arena, &prelude, text);
        prelude.layers[prelude.count++] = NULL;
    }
    if (language == LANGUAGE_CXX)
        add_large_headers(text, sharing->count ? &sharing->moved : survey, UNSHARED);
    add_layer(arena, &prelude, text);
    return prelude;
}

Prelude least_prelude(Arena *arena, const Survey *survey, IrLanguage language)
{
    const char *opencl = lacking_header(survey, language);
    Prelude prelude = {0};
    g_autoptr(GString) text = g_string_new(NULL);
    if (opencl)
        add_settings(text, survey, false, false);
    add_opencl(text, survey, opencl);
    add_layer(arena, &prelude, text);
    return prelude;
}
