// Runs the compiler on one file, as often as it takes to read it well, and hands its tree to the lowering.
#include "frontend/frontend.h"

#include "frontend/bindings.h"
#include "frontend/lower.h"
#include "frontend/precompiled.h"
#include "frontend/prelude.h"
#include "frontend/stand_ins.h"
#include "frontend/target.h"
#include "frontend/undeclared.h"

enum {
    MAX_ERRORS_KEPT = 20,
    MAX_REREADINGS = 2,
    // In C++ even one file gains, since the bodies in a precompiled header are skipped.
    C_FILES_THAT_REPAY = 3,
};

struct Frontend {
    PrecompiledStore store;
};

typedef struct {
    Frontend *frontend;
    const ParseRequest *request;
    Arena arena;
    Prelude prelude;                            // empty for a kernel
    const Precompiled *precompiled[MAX_LAYERS]; // the first layers
    unsigned precompiled_count;
    bool is_put_off;
    GTree *guesses;
} Reading;

Frontend *frontend_new(const char *folder)
{
    Frontend *frontend = g_new0(Frontend, 1);
    frontend->store = precompiled_store_new(folder);
    return frontend;
}

void frontend_free(Frontend *frontend)
{
    precompiled_store_clear(&frontend->store);
    g_free(frontend);
}

// Macros that matter to the prelude are written into it, and the user's folders hold none of its headers.
static bool shapes_prelude(const char *flag)
{
    static const char *const others[] = {"-D",         "-U",       "-I",       "-iquote",
                                         "-idirafter", "-include", "-imacros", READ_TEMPLATES_FLAG};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (g_str_has_prefix(flag, others[i]))
            return false;
    return true;
}

static bool has_extension(const ParseRequest *request, const char *extension)
{
    const char *dot = strrchr(request->file, '.');
    return dot && request->language != LANGUAGE_OPENCL && g_str_equal(dot + 1, extension);
}

// The first `count` layers of the prelude, precompiled as far as they are.
static Compilation compilation_with_layers(Reading *r, unsigned count)
{
    Compilation compilation = compilation_new(&r->arena, r->request->language);
    if (has_extension(r->request, "m") || has_extension(r->request, "mm")) {
        add_flag(&compilation, r->request->language == LANGUAGE_C ? "-xobjective-c" : "-xobjective-c++");
        add_flag(&compilation, "-fobjc-runtime=macosx");
        add_flag(&compilation, "-fblocks");
    }
    if (r->precompiled_count > 0) {
        const char *const flags[] = {"-include-pch", r->precompiled[r->precompiled_count - 1]->path,
                                     "-Xclang", "-fno-validate-pch"};
        for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
            add_flag(&compilation, flags[i]);
    }
    for (unsigned i = r->precompiled_count; i < count; i++)
        force_own_file(&compilation, arena_printf(&r->arena, "prelude-%u.h", i), r->prelude.layers[i]);
    return compilation;
}

static BuildPolicy build_policy(const Reading *r)
{
    const ParseRequest *request = r->request;
    if (request->language != LANGUAGE_CXX &&
        (!r->frontend->store.folder || request->files_to_come < C_FILES_THAT_REPAY))
        return BUILD_NEVER;
    return request->may_put_off ? BUILD_UNLESS_UNDERWAY : BUILD_ALWAYS;
}

// False where the prelude has errors.
static bool precompile(Reading *r)
{
    r->precompiled_count = 0;
    for (unsigned i = 0; i < r->prelude.count && !r->is_put_off; i++) {
        Compilation compilation = compilation_with_layers(r, i + 1);
        add_users_flags(&compilation, r->request->flags, shapes_prelude);
        const Precompiled *layer = precompiled_get(&r->frontend->store, &compilation, build_policy(r));
        if (!layer || layer->has_errors)
            return !layer;
        r->is_put_off = layer->is_underway;
        if (layer->path && r->precompiled_count == i)
            r->precompiled[r->precompiled_count++] = layer;
    }
    return true;
}

static CXTranslationUnit read_once(Reading *r)
{
    const ParseRequest *request = r->request;
    Compilation compilation = compilation_with_layers(r, r->prelude.count);
    if (has_extension(request, "cu") || has_extension(request, "cuh") || has_extension(request, "hip"))
        force_own_file(&compilation, "cuda.h", own_header("cuda.h"));
    if (g_tree_nnodes(r->guesses))
        force_own_file(&compilation, "undeclared.h", declare_guesses(&r->arena, r->guesses));
    add_users_flags(&compilation, request->flags, NULL);
    for (uint32_t i = 0; i < request->overlays.count; i++)
        if (!request->text || !g_str_equal(request->overlays.items[i].file, request->file))
            add_file(&compilation, request->overlays.items[i].file, request->overlays.items[i].text);
    if (request->text)
        add_file(&compilation, request->file, (Slice){request->text, request->length});
    return compile(r->frontend->store.index, &compilation, request->file, 0);
}

// The user's own `round` or `count` may clash with one from a header that the file never included.
static void note_clash(const CompilerError *error, void *has_clash)
{
    static const char *const signs[] = {"conflicting types",          "redefinition",
                                        "follows non-static",         "' is ambiguous",
                                        "different language linkage", "cannot be overloaded"};
    bool is_clash = false;
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        is_clash |= strstr(error->message, signs[i]) != NULL;
    CXDiagnosticSet notes = clang_getChildDiagnostics(error->diagnostic);
    for (unsigned i = 0; is_clash && i < clang_getNumDiagnosticsInSet(notes); i++)
        if (clang_Location_isFromMainFile(error->location) &&
            clang_Location_isInSystemHeader(clang_getDiagnosticLocation(clang_getDiagnosticInSet(notes, i))))
            *(bool *)has_clash = true;
}

static bool try_prelude(Reading *r, const Survey *survey)
{
    r->prelude = full_prelude(&r->arena, survey, r->request->language);
    return precompile(r);
}

// The user's copy of the C++ bindings may need other C headers than are installed. Ours then take its place.
static bool try_installed_bindings(Reading *r, const Survey *survey)
{
    if (!survey->bindings || survey->bindings[0] != '"')
        return false;
    Survey installed = *survey;
    installed.bindings =
        installed_header(g_str_has_suffix(survey->bindings, "/cl.hpp\"") ? "cl.hpp" : "opencl.hpp");
    return try_prelude(r, &installed);
}

static CXTranslationUnit read_host(Reading *r, const Survey *survey)
{
    bool is_unfit = !try_prelude(r, survey) && !try_installed_bindings(r, survey);
    if (r->is_put_off)
        return NULL;
    CXTranslationUnit tu = is_unfit ? NULL : read_once(r);
    if (!tu && !is_unfit && r->precompiled_count > 0) {
        precompiled_forget(&r->frontend->store);
        r->precompiled_count = 0;
        tu = read_once(r);
    }
    if (tu)
        for_each_error(tu, note_clash, &is_unfit);
    if (!is_unfit)
        return tu;
    clang_disposeTranslationUnit(tu);
    r->prelude = least_prelude(&r->arena, survey, r->request->language);
    r->precompiled_count = 0;
    return read_once(r);
}

static CXTranslationUnit read_with_guesses(Reading *r, CXTranslationUnit tu)
{
    for (unsigned i = 0; i < MAX_REREADINGS && guess_undeclared(tu, r->guesses); i++) {
        CXTranslationUnit better = read_once(r);
        if (!better)
            break;
        clang_disposeTranslationUnit(tu);
        tu = better;
    }
    return tu;
}

static bool ends_reading(const CompilerError *error)
{
    return g_str_has_prefix(error->message, "bracket nesting level exceeded") ||
           g_str_has_prefix(error->message, "unterminated /* comment");
}

static bool is_directive(const CompilerError *error)
{
    return g_str_equal(take_name(clang_getDiagnosticCategoryText(error->diagnostic)), "User-Defined Issue");
}

static void keep_error(const CompilerError *error, void *data)
{
    ParseResult *result = data;
    IrUnit *unit = result->unit;
    if (error->missing_header)
        LIST_PUSH(&unit->arena, &result->missing, error->missing_header);
    else if (unit->errors.count >= MAX_ERRORS_KEPT && !ends_reading(error))
        return;
    CXFile file;
    unsigned offset;
    clang_getFileLocation(error->location, &file, NULL, NULL, &offset);
    Span span = file && !is_own_file(path_of(file)) ? (Span){path_of(file), offset, offset} : (Span){0};
    const char *message = arena_strndup(&unit->arena, error->message, strlen(error->message));
    LIST_PUSH(&unit->arena, &unit->errors,
              (IrError){span, message, error->missing_header != NULL, .is_directive = is_directive(error),
                        .gives_up = ends_reading(error)});
}

static void add_dependencies(ParseResult *result, Names paths)
{
    for (uint32_t i = 0; i < paths.count; i++)
        LIST_PUSH(&result->unit->arena, &result->dependencies, paths.items[i]);
}

static void list_user_headers(CXTranslationUnit tu, IrUnit *unit, Names included)
{
    for (uint32_t i = 0; i < included.count; i++) {
        CXSourceLocation start = clang_getLocationForOffset(tu, clang_getFile(tu, included.items[i]), 0);
        if (!has_bindings_name(included.items[i]) && !clang_Location_isInSystemHeader(start))
            LIST_PUSH(&unit->arena, &unit->headers, included.items[i]);
    }
}

static ParseResult lower_reading(Reading *r, const Survey *survey, CXTranslationUnit tu)
{
    IrUnit *unit = g_new(IrUnit, 1);
    *unit = (IrUnit){.file = g_intern_string(r->request->file),
                     .language = r->request->language,
                     .target_version = survey_target_version(survey),
                     .uses_exceptions = prelude_has_exceptions(survey)};
    ParseResult result = {unit, .precompiled_layers = r->precompiled_count};
    for_each_error(tu, keep_error, &result);
    for (uint32_t i = 0; i < survey->probed.count; i++)
        LIST_PUSH(&unit->arena, &result.missing, survey->probed.items[i]);
    if (unit->language != LANGUAGE_OPENCL)
        tu = read_with_guesses(r, tu);
    lower_unit(tu, &r->frontend->store, unit, survey->macros,
               r->request->flags && g_strv_contains(r->request->flags, READ_TEMPLATES_FLAG));

    Names inputs = {0};
    list_inclusions(tu, &r->arena, &inputs);
    list_user_headers(tu, unit, inputs);
    for (unsigned i = 0; i < r->precompiled_count; i++)
        add_dependencies(&result, r->precompiled[i]->inputs);
    add_dependencies(&result, inputs);
    clang_disposeTranslationUnit(tu);
    return result;
}

ParseResult frontend_parse(Frontend *frontend, const ParseRequest *request)
{
    Reading r = {frontend, request, .guesses = g_tree_new(compare_names)};
    Survey survey = survey_file(&r.arena, request);
    CXTranslationUnit tu = request->language == LANGUAGE_OPENCL ? read_once(&r) : read_host(&r, &survey);
    ParseResult result = tu ? lower_reading(&r, &survey, tu) : (ParseResult){0};
    if (!tu && !r.is_put_off)
        result.failure = g_intern_string("the compiler could not read it");
    survey_clear(&survey);
    g_tree_unref(r.guesses);
    arena_clear(&r.arena);
    return result;
}
