#include "frontend/sharing.h"

#include "frontend/lower.h"

#define ANCHOR "cllint_anchor_"

static bool have_same_macros(const Survey *a, const Survey *b)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, a->macros);
    for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);)
        if (g_strcmp0(value, g_hash_table_lookup(b->macros, name)) != 0)
            return false;
    return g_hash_table_size(a->macros) == g_hash_table_size(b->macros);
}

static unsigned layer_of(const Sharing *sharing, const char *name)
{
    const Visit *visit = g_hash_table_lookup(sharing->moved.visits, name);
    return visit ? visit->layer : UNSHARED;
}

// The compiler would not find a header that an editor has never saved.
static bool are_saved(Overlays overlays)
{
    for (uint32_t i = 0; i < overlays.count; i++)
        if (!g_file_test(overlays.items[i].file, G_FILE_TEST_EXISTS))
            return false;
    return true;
}

Sharing sharing_new(Arena *arena, const ParseRequest *request, const Survey *survey, unsigned most)
{
    Sharing sharing = {request, survey};
    while (sharing.count < most && request->shared.layers[sharing.count] && are_saved(request->overlays))
        sharing.count++;
    for (; sharing.count > 0; sharing.count--) {
        sharing.moved = survey_shared(arena, request, survey, sharing.count);
        if (sharing.moved.outcome == survey->outcome && have_same_macros(&sharing.moved, survey))
            break;
        survey_clear(&sharing.moved);
    }
    return sharing;
}

void sharing_clear(Sharing *sharing)
{
    if (sharing->count)
        survey_clear(&sharing->moved);
    sharing->count = 0;
}

// A macro that stood before the layer's headers, and now follows them.
static bool misses_macro(const Sharing *sharing, unsigned layer, const Precompiled *precompiled)
{
    uint32_t count = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, sharing->natural->visits);
    for (const Visit *visit; g_hash_table_iter_next(&each, NULL, (void **)&visit);)
        if (layer_of(sharing, visit->name) == layer)
            count = MAX(count, visit->changes_before);
    for (uint32_t i = 0; i < count; i++) {
        MacroChange change = sharing->natural->changes.items[i];
        if (layer_of(sharing, change.place->name) > layer && precompiled_mentions(precompiled, change.macro))
            return true;
    }
    return false;
}

// A library that is older than the compiler has the same errors wherever it is included.
static bool is_librarys_own(const CompilerError *error)
{
    return error->is_in_system_header && error->path && !is_own_file(error->path) && !error->is_directive &&
           !missing_header(error);
}

bool libraries_fit(const Sharing *sharing, const Precompiled *precompiled)
{
    for (uint32_t i = 0; i < precompiled->errors.count; i++)
        if (!is_librarys_own(&precompiled->errors.items[i]))
            return false;
    const Survey *survey = sharing->natural;
    for (uint32_t i = 0; i < survey->libraries.items[survey->libraries.count - 1]->changes_before; i++) {
        const char *macro = survey->changes.items[i].macro;
        if (!g_tree_lookup(survey->settings, macro) && precompiled_mentions(precompiled, macro))
            return false;
    }
    return true;
}

bool shared_layer_fits(const Sharing *sharing, unsigned layer, const Precompiled *precompiled)
{
    const ParseRequest *request = sharing->request;
    for (uint32_t i = 0; i < request->overlays.count; i++)
        if (g_hash_table_contains(precompiled->input_set, request->overlays.items[i].file))
            return false;
    // These are about the block around the headers.
    for (uint32_t i = 0; i < precompiled->errors.count; i++) {
        const CompilerError *error = &precompiled->errors.items[i];
        if (!error->path || (is_own_file(error->path) && !error->is_in_system_header) ||
            strstr(error->message, "different language linkage"))
            return false;
    }
    return !g_hash_table_contains(precompiled->input_set, g_intern_string(request->file)) &&
           !misses_macro(sharing, layer, precompiled);
}

// The first name in quotes, without its scope and arguments; or NULL.
static const char *name_in(const char *message)
{
    const char *quote = strchr(message, '\'');
    return quote ? last_word((CodeText){quote, quote + 1 + strcspn(quote + 1, "<'")}) : NULL;
}

static enum CXChildVisitResult find_wanted(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, void *wanted)
{
    if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
        cursor.kind == CXCursor_UnexposedDecl || cursor.kind == CXCursor_EnumDecl)
        return g_hash_table_contains(wanted, name_of(cursor)) ? CXChildVisit_Break : CXChildVisit_Recurse;
    if (!clang_isDeclaration(cursor.kind) || clang_Location_isFromMainFile(clang_getCursorLocation(cursor)) ||
        (is_record_cursor(cursor) && !clang_isCursorDefinition(cursor)) ||
        (cursor.kind == CXCursor_VarDecl && clang_isInvalidDeclaration(cursor))) // perhaps a misread type
        return CXChildVisit_Continue;
    return cursor.kind == CXCursor_UsingDirective || g_hash_table_contains(wanted, name_of(cursor))
               ? CXChildVisit_Break
               : CXChildVisit_Continue;
}

// Code that lacks no header ought to compile. Where one is missing errors are usual, but not about a name
// that another of the file's headers declares.
bool sharing_may_have_harmed(const Translation *translation)
{
    const CompilerErrors *errors = &translation->errors;
    bool lacks_header = false, has_errors = false;
    for (uint32_t i = 0; i < errors->count; i++) {
        lacks_header |= missing_header(&errors->items[i]) != NULL;
        has_errors |= !is_librarys_own(&errors->items[i]);
    }
    if (!lacks_header || !translation->shared_count)
        return !lacks_header && has_errors;
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < translation->shared_errors[translation->shared_count - 1]; i++) {
        const char *name = missing_header(&errors->items[i]) ? NULL : name_in(errors->items[i].message);
        if (name && *name)
            g_hash_table_add(wanted, (void *)name);
    }
    return g_hash_table_size(wanted) &&
           clang_visitChildren(clang_getTranslationUnitCursor(translation->tu), find_wanted, wanted);
}

const char *shared_layer_text(Arena *arena, const Sharing *sharing, unsigned layer, const char *guesses_file)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (guesses_file)
        g_string_append_printf(text, "#include \"" OWN_FOLDER "/%s\"\n", guesses_file);
    for (const char *const *name = sharing->request->shared.layers[layer] + 1; *name; name++) {
        const Visit *visit = g_hash_table_lookup(sharing->moved.visits, g_intern_string(*name));
        if (visit && visit->layer == layer && visit->is_outermost)
            g_string_append_printf(text, "#include \"%s\"\n", *name);
    }
    // The last header may end in an unknown macro, such as G_END_DECLS, which needs something to follow it.
    if (sharing->request->language == LANGUAGE_C)
        return arena_printf(arena, "%sextern int cllint_layer_%u(void);\n", text->str, layer);
    return arena_printf(arena, "extern \"C++\" {\ntypedef int cllint_layer_%u;\n%s}\n", layer, text->str);
}

const char *shared_layer_anchors(Arena *arena, unsigned count)
{
    const char *text = "";
    for (unsigned i = 0; i < count; i++)
        text = arena_printf(arena, "%stypedef cllint_layer_%u " ANCHOR "%u;\n", text, i, i);
    return text;
}

CXCursor shared_layer_behind(CXCursor declaration)
{
    if (declaration.kind != CXCursor_TypedefDecl || !g_str_has_prefix(name_of(declaration), ANCHOR))
        return declaration;
    CXType type = clang_getTypedefDeclUnderlyingType(declaration);
    return clang_getCursorLexicalParent(clang_getTypeDeclaration(type));
}
