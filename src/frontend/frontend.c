// Runs the compiler on one file, as often as it takes to read it well, and hands its tree to the lowering.
#include "frontend/frontend.h"

#include "frontend/lower.h"
#include "frontend/sharing.h"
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
    Sharing sharing;
    Prelude prelude;  // empty for a kernel
    Translation base; // the first layers of the prelude, as far as they are precompiled
    bool may_put_off, is_put_off;
    bool reads_all_bodies, lacks_bodies;
    Guesses guesses;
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

static bool is_macro_flag(const char *flag)
{
    return g_str_has_prefix(flag, "-D") || g_str_has_prefix(flag, "-U");
}

static bool shapes_first_shared_layer(const char *flag)
{
    return !g_str_has_prefix(flag, "-include") && !g_str_has_prefix(flag, "-imacros");
}

// The first shared layer holds the macros of the flags, and its headers may have changed them.
static bool shapes_file_after_layers(const char *flag)
{
    return !is_macro_flag(flag);
}

static bool shapes_later_shared_layer(const char *flag)
{
    return shapes_first_shared_layer(flag) && !is_macro_flag(flag);
}

// The user's folders hold none of the system's headers.
static bool shapes_library_layer(const char *flag)
{
    return shapes_first_shared_layer(flag) && !names_users_folder(flag) &&
           !g_str_equal(flag, READ_TEMPLATES_FLAG);
}

// Macros that matter to the other layers are written into them.
static bool shapes_system_layer(const char *flag)
{
    return shapes_library_layer(flag) && !is_macro_flag(flag);
}

static bool has_extension(const ParseRequest *request, const char *extension)
{
    const char *dot = strrchr(request->file, '.');
    return dot && request->language != LANGUAGE_OPENCL && g_str_equal(dot + 1, extension);
}

static bool is_cuda(const ParseRequest *request)
{
    return has_extension(request, "cu") || has_extension(request, "cuh") || has_extension(request, "hip");
}

// The survey does not know what these languages add.
static bool may_share(const ParseRequest *request)
{
    return !has_extension(request, "m") && !has_extension(request, "mm") && !is_cuda(request);
}

// The first `count` layers of the prelude, precompiled as far as they are. A shared one that is not must be
// the last.
static Compilation compilation_with_layers(Reading *r, unsigned count)
{
    Compilation compilation = compilation_new(&r->arena, r->request->language);
    if (has_extension(r->request, "m") || has_extension(r->request, "mm")) {
        add_flag(&compilation, r->request->language == LANGUAGE_C ? "-xobjective-c" : "-xobjective-c++");
        add_flag(&compilation, "-fobjc-runtime=macosx");
        add_flag(&compilation, "-fblocks");
    }
    if (r->base.layer_count > 0) {
        const char *const flags[] = {"-include-pch", r->base.layers[r->base.layer_count - 1]->path, "-Xclang",
                                     "-fno-validate-pch"};
        for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
            add_flag(&compilation, flags[i]);
    }
    for (unsigned i = r->base.layer_count; i < count && r->prelude.layers[i]; i++)
        force_own_file(&compilation, arena_printf(&r->arena, "prelude-%u.h", i), r->prelude.layers[i]);
    return compilation;
}

static BuildPolicy build_policy(const Reading *r)
{
    const ParseRequest *request = r->request;
    if (request->language != LANGUAGE_CXX && !r->sharing.count &&
        (!r->frontend->store.folder || request->files_to_come < C_FILES_THAT_REPAY))
        return BUILD_NEVER;
    return r->may_put_off ? BUILD_UNLESS_UNDERWAY : BUILD_ALWAYS;
}

static bool holds_libraries(const Reading *r, unsigned index)
{
    return index && index == r->prelude.libraries;
}

static const Precompiled *get_system_layer(Reading *r, unsigned index)
{
    Compilation compilation = compilation_with_layers(r, index + 1);
    add_users_flags(&compilation, r->request->flags,
                    holds_libraries(r, index) ? shapes_library_layer : shapes_system_layer);
    return precompiled_get(&r->frontend->store, &compilation, NULL, build_policy(r));
}

static const Precompiled *get_shared_layer(Reading *r)
{
    unsigned layer = r->base.shared_count;
    Compilation compilation = compilation_with_layers(r, 0);
    const char *guesses = declare_guesses(&r->arena, &r->guesses, layer + 1);
    const char *name = guesses ? arena_printf(&r->arena, "undeclared-%u.h", layer) : NULL;
    if (guesses)
        add_own_file(&compilation, name, arena_printf(&r->arena, "#pragma clang system_header\n%s", guesses));
    force_file(&compilation, arena_printf(&r->arena, "shared-%u.h", layer),
               shared_layer_text(&r->arena, &r->sharing, layer, name));
    // In a later layer it would finish templates of an earlier one, and the compiler crashes on the result.
    if (layer == 0)
        add_flag(&compilation, "-fpch-instantiate-templates");
    add_users_flags(&compilation, r->request->flags,
                    layer ? shapes_later_shared_layer : shapes_first_shared_layer);
    return precompiled_get(&r->frontend->store, &compilation, r->request->shared.layers[layer][0],
                           build_policy(r));
}

static void add_to_base(Reading *r, const Precompiled *layer)
{
    r->base.layers[r->base.layer_count++] = layer;
    for (uint32_t i = 0; i < layer->errors.count; i++)
        LIST_PUSH(&r->arena, &r->base.errors, layer->errors.items[i]);
}

static bool add_shared_layer(Reading *r)
{
    Translation *base = &r->base;
    const Precompiled *layer = get_shared_layer(r);
    r->is_put_off = layer->is_underway;
    if (!layer->path || !shared_layer_fits(&r->sharing, base->shared_count, layer))
        return r->is_put_off;
    add_to_base(r, layer);
    base->shared_errors[base->shared_count++] = base->errors.count;
    return true;
}

// False where a layer cannot be used.
static bool precompile(Reading *r)
{
    r->base = (Translation){0};
    for (unsigned i = 0; i < r->prelude.count && !r->is_put_off; i++) {
        if (!r->prelude.layers[i]) {
            if (r->base.layer_count < i || !add_shared_layer(r))
                return false;
            continue;
        }
        const Precompiled *layer = get_system_layer(r, i);
        if (!layer)
            return true;
        if (holds_libraries(r, i) ? !layer->is_underway && !libraries_fit(&r->sharing, layer)
                                  : layer->errors.count > 0)
            return false;
        r->is_put_off = layer->is_underway;
        if (layer->path && r->base.layer_count == i)
            add_to_base(r, layer);
    }
    return true;
}

static Translation read_once(Reading *r)
{
    const ParseRequest *request = r->request;
    Compilation compilation = compilation_with_layers(r, r->prelude.count);
    if (is_cuda(request))
        force_own_file(&compilation, "cuda.h", own_header("cuda.h"));
    if (r->base.shared_count && request->language == LANGUAGE_CXX)
        force_own_file(&compilation, "anchors.h", shared_layer_anchors(&r->arena, r->base.shared_count));
    const char *guesses = declare_guesses(&r->arena, &r->guesses, 0);
    if (guesses)
        force_own_file(&compilation, "undeclared.h", guesses);
    if (r->reads_all_bodies)
        add_flag(&compilation, READ_TEMPLATES_FLAG);
    add_users_flags(&compilation, request->flags, r->base.shared_count ? shapes_file_after_layers : NULL);
    for (uint32_t i = 0; i < request->overlays.count; i++)
        if (!request->text || !g_str_equal(request->overlays.items[i].file, request->file))
            add_file(&compilation, request->overlays.items[i].file, request->overlays.items[i].text);
    if (request->text)
        add_file(&compilation, request->file, (Slice){request->text, request->length});

    Translation translation = r->base;
    translation.file = g_intern_string(request->file);
    translation.errors.capacity = translation.errors.count; // so that the base stays as it is
    translation.tu = compile(r->frontend->store.index, &compilation, request->file, 0);
    if (translation.tu)
        list_errors(translation.tu, &r->arena, &translation.errors);
    return translation;
}

static bool try_prelude(Reading *r, const Survey *survey)
{
    r->prelude = full_prelude(&r->arena, survey, &r->sharing, r->request->language);
    return precompile(r);
}

// The user's copy of the C++ bindings may need other C headers than are installed. Ours then take its place.
static bool try_installed_bindings(Reading *r, const Survey *survey)
{
    if (!survey->bindings || survey->bindings[0] != '"' || r->base.layer_count > 1)
        return false;
    Survey installed = *survey;
    installed.bindings =
        installed_header(g_str_has_suffix(survey->bindings, "/cl.hpp\"") ? "cl.hpp" : "opencl.hpp");
    return try_prelude(r, &installed);
}

// Gives no unit where the file does not suit its prelude.
static Translation read_after_full_prelude(Reading *r, const Survey *survey)
{
    if ((!try_prelude(r, survey) && !try_installed_bindings(r, survey)) || r->is_put_off)
        return (Translation){0};
    Translation translation = read_once(r);
    if (!translation.tu && r->base.layer_count > 0) {
        precompiled_forget(&r->frontend->store);
        if (precompile(r) && !r->is_put_off)
            translation = read_once(r);
    }
    bool is_unfit = translation.tu && (r->sharing.count || r->sharing.has_libraries) &&
                    sharing_may_have_harmed(&translation);
    for (uint32_t i = 0; i < translation.errors.count; i++)
        is_unfit |= translation.errors.items[i].is_clash;
    if (is_unfit || !translation.tu) {
        g_clear_pointer(&translation.tu, clang_disposeTranslationUnit);
        r->base.shared_count = 0;
    }
    return translation;
}

// Gives up on the shared layers that do not fit, then on the libraries, and at last on the full prelude.
static Translation read_host(Reading *r, const Survey *survey, unsigned most_shared)
{
    bool has_libraries = survey->libraries.count > 0 && !r->reads_all_bodies;
    for (;;) {
        sharing_clear(&r->sharing);
        r->sharing = sharing_new(&r->arena, r->request, survey, most_shared);
        r->sharing.has_libraries = has_libraries && (r->request->shared.has_libraries || !r->sharing.count);
        Translation translation = read_after_full_prelude(r, survey);
        if (translation.tu || r->is_put_off)
            return translation;
        if (r->sharing.count && !holds_libraries(r, r->base.layer_count))
            most_shared = MIN(r->base.shared_count, r->sharing.count - 1);
        else if (has_libraries)
            has_libraries = false;
        else
            break;
    }
    r->prelude = least_prelude(&r->arena, survey, r->request->language);
    r->base = (Translation){0};
    return read_once(r);
}

// The guesses for a shared layer go into it, so it is precompiled again.
static Translation read_again(Reading *r, const Survey *survey)
{
    Translation translation = !r->sharing.count || precompile(r) ? read_once(r) : (Translation){0};
    if (translation.tu || !r->sharing.count)
        return translation;
    g_hash_table_remove_all(r->guesses.layers);
    return read_host(r, survey, 0);
}

static Translation read_with_guesses(Reading *r, const Survey *survey, Translation translation)
{
    r->may_put_off = false;
    for (unsigned i = 0; i < MAX_REREADINGS && guess_undeclared(&translation, &r->guesses); i++) {
        Translation better = read_again(r, survey);
        if (!better.tu)
            break;
        clang_disposeTranslationUnit(translation.tu);
        translation = better;
    }
    return translation;
}

static bool ends_reading(const CompilerError *error)
{
    return g_str_has_prefix(error->message, "bracket nesting level exceeded") ||
           g_str_has_prefix(error->message, "unterminated /* comment");
}

static void keep_error(ParseResult *result, const CompilerError *error)
{
    IrUnit *unit = result->unit;
    const char *missing = missing_header(error);
    if (missing)
        LIST_PUSH(&unit->arena, &result->missing, missing);
    else if (unit->errors.count >= MAX_ERRORS_KEPT && !ends_reading(error))
        return;
    bool has_place = error->path && !is_own_file(error->path);
    Span span = has_place ? (Span){error->path, error->offset, error->offset} : (Span){0};
    LIST_PUSH(&unit->arena, &unit->errors,
              (IrError){span, error->message, missing != NULL, .is_directive = error->is_directive,
                        .gives_up = ends_reading(error)});
}

static void add_inputs(ParseResult *result, Names inputs, Names headers)
{
    IrUnit *unit = result->unit;
    for (uint32_t i = 0; i < inputs.count; i++)
        LIST_PUSH(&unit->arena, &result->dependencies, inputs.items[i]);
    for (uint32_t i = 0; i < headers.count; i++)
        LIST_PUSH(&unit->arena, &unit->headers, headers.items[i]);
}

static ParseResult lower_reading(Reading *r, const Survey *survey, Translation translation)
{
    IrUnit *unit = g_new(IrUnit, 1);
    *unit = (IrUnit){.file = translation.file,
                     .language = r->request->language,
                     .target_version = survey_target_version(survey),
                     .uses_exceptions = prelude_has_exceptions(survey)};
    ParseResult result = {unit, .precompiled_layers = translation.layer_count};
    for (uint32_t i = 0; i < translation.errors.count; i++)
        keep_error(&result, &translation.errors.items[i]);
    for (uint32_t i = 0; i < survey->probed.count; i++)
        LIST_PUSH(&unit->arena, &result.missing, survey->probed.items[i]);
    if (unit->language != LANGUAGE_OPENCL)
        translation = read_with_guesses(r, survey, translation);
    r->lacks_bodies =
        !lower_unit(&translation, unit, survey->macros, &r->guesses,
                    r->request->flags && g_strv_contains(r->request->flags, READ_TEMPLATES_FLAG));

    for (unsigned i = 0; i < translation.layer_count; i++)
        add_inputs(&result, translation.layers[i]->inputs, translation.layers[i]->headers);
    Names inputs = {0}, headers = {0};
    list_inclusions(translation.tu, &r->arena, &inputs, &headers);
    add_inputs(&result, inputs, headers);
    clang_disposeTranslationUnit(translation.tu);
    return result;
}

static ParseResult parse(Reading *r, const Survey *survey)
{
    const ParseRequest *request = r->request;
    unsigned most_shared = may_share(request) && !r->reads_all_bodies ? MAX_SHARED_LAYERS : 0;
    Translation translation =
        request->language == LANGUAGE_OPENCL ? read_once(r) : read_host(r, survey, most_shared);
    if (translation.tu)
        return lower_reading(r, survey, translation);
    return (ParseResult){.failure = r->is_put_off ? NULL : g_intern_string("the compiler could not read it")};
}

ParseResult frontend_parse(Frontend *frontend, const ParseRequest *request)
{
    Reading r = {frontend, request, .may_put_off = request->may_put_off, .guesses = guesses_new()};
    Survey survey = survey_file(&r.arena, request);
    ParseResult result = parse(&r, &survey);
    if (r.lacks_bodies) {
        ir_unit_free(result.unit);
        g_hash_table_remove_all(r.guesses.layers);
        r.reads_all_bodies = true;
        result = parse(&r, &survey);
    }
    sharing_clear(&r.sharing);
    survey_clear(&survey);
    guesses_clear(&r.guesses);
    arena_clear(&r.arena);
    return result;
}
