// Follows directives as the preprocessor would, but only through the user's own headers.
#include "frontend/survey.h"

#include "base/hash.h"
#include "frontend/bindings.h"
#include "frontend/stand_ins.h"
#include "query/directive_condition.h"

#include <fnmatch.h>

#include <glib/gstdio.h>

enum { MAX_INCLUDE_DEPTH = 64 };

typedef struct {
    Survey found;
    Arena *arena;
    const ParseRequest *request;
    const Survey *earlier; // whose directives spare reading the files again; or NULL
    Visit *current;
    unsigned depth, layer;
    int nesting;   // of braces, and of #pragma pack
    bool has_code; // the main file has begun its own
} Surveyor;

// The open conditionals of one file.
typedef struct {
    unsigned skipped; // how many of them are within, or are, the first that is false
    bool was_taken;   // whether an earlier branch of that one was true
    unsigned open;
    unsigned outside; // tokens and directives that no conditional holds, and outermost branches
    bool is_once;
} Branches;

static void read_file(Surveyor *s, const char *path);

// Whether a macro of this name changes what the system's or OpenCL's headers declare.
static bool is_setting(const char *name)
{
    static const char *const patterns[] = {"CL_HPP_?*",
                                           "CL_TARGET_OPENCL_VERSION",
                                           "CL_USE_DEPRECATED_*",
                                           "CL_NO_*PROTOTYPES",
                                           "__CL_ENABLE_EXCEPTIONS",
                                           "__NO_STD_*",
                                           "_*_SOURCE",
                                           "_*_BITS",
                                           "__STDC_WANT_*",
                                           "_GLIBCXX_*",
                                           "USE_CL_DEVICE_FISSION"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (name[0] == patterns[i][0] && fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

static bool is_too_late(const Survey *found, const char *setting)
{
    if (g_str_equal(setting, "CL_TARGET_OPENCL_VERSION"))
        return found->includes_api || found->bindings;
    return found->bindings && strstr(setting, "CL_");
}

static void note_change(Surveyor *s, const char *macro)
{
    if (s->current)
        LIST_PUSH(s->arena, &s->found.changes, (MacroChange){macro, s->current});
}

// NULL for the second time: each file is read once, as its guard would see to.
static Visit *visit_new(Surveyor *s, const char *name)
{
    if (g_hash_table_contains(s->found.visits, name))
        return NULL;
    Visit visit = {name, s->layer, s->found.changes.count, !s->nesting && !s->has_code, !s->current};
    Visit *kept = arena_copy(s->arena, &visit, sizeof visit);
    g_hash_table_insert(s->found.visits, (void *)name, kept);
    return kept;
}

static void define(Surveyor *s, const char *name, CodeText value)
{
    note_change(s, name);
    g_hash_table_insert(s->found.macros, (void *)name,
                        arena_strndup(s->arena, value.at, value.end - value.at));
    if (!is_setting(name) || is_too_late(&s->found, name))
        return;
    // Its value may be another of the user's macros, which the system's headers will be read without.
    const char *number = text_peek(value).length ? arena_printf(s->arena, "%" G_GINT64_FORMAT,
                                                                condition_value(s->found.macros, value))
                                                 : "";
    g_tree_insert(s->found.settings, (void *)name, (void *)number);
}

static void undefine(Surveyor *s, const char *name)
{
    note_change(s, name);
    g_hash_table_remove(s->found.macros, name);
    if (!is_too_late(&s->found, name))
        g_tree_remove(s->found.settings, name);
}

static const char *existing(const char *folder, const char *name)
{
    const char *path = path_in(folder, name);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? path : NULL;
}

static const char *find_users_header(const Surveyor *s, const char *includer, const char *name,
                                     bool is_quoted)
{
    const char *path = is_quoted ? existing(path_parent(includer), name) : NULL;
    static const char *const kinds[] = {"-iquote", "-I", "-idirafter"};
    for (size_t i = !is_quoted; i < G_N_ELEMENTS(kinds); i++) {
        for (const char *const *flag = s->request->flags; !path && flag && *flag; flag++) {
            const char *folder = g_str_has_prefix(*flag, kinds[i]) ? *flag + strlen(kinds[i]) : "";
            if (folder[0] == '/' &&
                !g_strv_contains((const char *[]){"/usr/include", OPENCL_INCLUDE_DIR, NULL}, folder))
                path = existing(folder, name);
        }
    }
    return path;
}

// The C headers define a macro for each version up to the target.
static void define_versions(Surveyor *s)
{
    unsigned target = survey_target_version(&s->found);
    g_autofree char *newest = g_strdup_printf("CL_VERSION_%u_%u", target / 100, target / 10 % 10);
    for (const char *const *name = opencl_version_macros; *name && (!target || strcmp(*name, newest) <= 0);
         name++)
        g_hash_table_insert(s->found.macros, (void *)g_intern_string(*name), "1");
}

static bool is_copy_of_bindings(const char *path)
{
    g_autofree char *text = NULL;
    gsize length;
    GStatBuf status;
    return g_stat(path, &status) == 0 && status.st_size >= SMALLEST_BINDINGS && !strchr(path, '"') &&
           g_file_get_contents(path, &text, &length, NULL) &&
           is_bindings_text((CodeText){text, text + length});
}

static bool is_large_library(const Surveyor *s, const char *name)
{
    if (s->request->language != LANGUAGE_CXX || !names_large_library(name))
        return false;
    for (const char *const *flag = s->request->flags; flag && *flag; flag++)
        if (g_str_has_prefix(*flag, "-isystem/") && existing(*flag + strlen("-isystem"), name))
            return true;
    return existing("/usr/include", name) || existing("/usr/local/include", name);
}

static void include(Surveyor *s, const char *includer, const char *name, bool is_quoted)
{
    const char *path = find_users_header(s, includer, name, is_quoted);
    const char *installed = path ? NULL : installed_header(name);
    if (path && !is_copy_of_bindings(path)) {
        read_file(s, path);
    } else if (path || installed) {
        define_versions(s);
        if (installed && !has_bindings_name(name))
            s->found.includes_api = true;
        else if (!s->found.bindings)
            s->found.bindings = path ? arena_printf(s->arena, "\"%s\"", path) : installed;
    } else {
        const Visit *visit = visit_new(s, g_intern_string(name));
        if (visit && visit->is_movable && is_large_library(s, name))
            LIST_PUSH(s->arena, &s->found.libraries, visit);
    }
}

// The "name" or <name> that the text begins with, interned; or NULL.
static const char *header_name(CodeText text)
{
    text_skip_space(&text);
    if (text.at == text.end || (*text.at != '"' && *text.at != '<'))
        return NULL;
    const char *close = memchr(text.at + 1, *text.at == '"' ? '"' : '>', text.end - text.at - 1);
    return close && close > text.at + 1 ? slice_name((Slice){text.at + 1, close - text.at - 1}) : NULL;
}

static void read_include(Surveyor *s, const char *includer, CodeText line)
{
    const char *value = g_hash_table_lookup(s->found.macros, slice_name(text_peek(line)));
    if (value)
        line = (CodeText){value, strchr(value, '\0')};
    text_skip_space(&line);
    const char *name = header_name(line);
    if (name)
        include(s, includer, name, *line.at == '"');
}

static void note_probes(Surveyor *s, CodeText line)
{
    if (!memmem(line.at, line.end - line.at, "__has_include", strlen("__has_include")))
        return;
    for (Slice token; (token = text_token(&line)).length;)
        if (slice_is(token, "__has_include") && text_accept(&line, "(") && header_name(line))
            LIST_PUSH(s->arena, &s->found.probed, header_name(line));
}

static void read_pragma(Surveyor *s, CodeText line, Branches *branches)
{
    branches->is_once |= text_accept(&line, "once");
    if (text_accept(&line, "pack") && text_accept(&line, "("))
        s->nesting += text_accept(&line, "pop") || text_accept(&line, ")") ? -1 : 1;
}

static void read_directive(Surveyor *s, CodeText line, Branches *branches)
{
    const char *path = s->current->name;
    LIST_PUSH(s->arena, &s->current->directives, line);
    if (!branches->skipped)
        s->found.outcome += hash_mix((uintptr_t)path * G_MAXINT32, s->current->directives.count);
    Slice directive = text_token(&line);
    branches->outside += !branches->open || (branches->open == 1 && g_str_has_prefix(directive.text, "el"));
    branches->open -= branches->open && slice_is(directive, "endif");
    if (slice_among(directive, (const char *[]){"if", "ifdef", "ifndef", NULL})) {
        branches->open++;
        branches->was_taken &= branches->skipped > 0;
        branches->skipped += branches->skipped || !directive_holds(s->found.macros, directive, line);
    } else if (slice_is(directive, "elif") || slice_is(directive, "else")) {
        if (!branches->skipped) {
            branches->skipped = 1;
            branches->was_taken = true;
        } else if (branches->skipped == 1 && !branches->was_taken &&
                   directive_holds(s->found.macros, directive, line)) {
            branches->skipped = 0;
        }
    } else if (branches->skipped) {
        branches->skipped -= slice_is(directive, "endif");
    } else if (slice_is(directive, "define")) {
        const char *name = slice_name(text_token(&line));
        define(s, name, line);
    } else if (slice_is(directive, "undef")) {
        undefine(s, slice_name(text_token(&line)));
    } else if (slice_is(directive, "include") || slice_is(directive, "import")) {
        read_include(s, path, line);
    } else if (slice_is(directive, "pragma")) {
        read_pragma(s, line, branches);
    }
}

// `text` follows a word that begins with "cl".
static void note_word(Survey *found, Slice word, CodeText text)
{
    static const char *const classes[] = {"Buffer", "CommandQueue", "Context", "Device",
                                          "Kernel", "Platform",     "Program", NULL};
    static const char *const types[] = {"cl_mem",       "cl_context", "cl_kernel", "cl_command_queue",
                                        "cl_device_id", "cl_program", "cl_event",  "cl_int",
                                        "cl_uint",      NULL};
    if (slice_among(word, types)) {
        found->names_api = true;
        found->declares_api |= text_accept(&text, ";");
    } else if (word.length == 2 && text_accept_scope(&text)) {
        found->names_bindings |= slice_among(text_peek(text), classes);
        found->names_exceptions |= text_accept(&text, "Error");
    } else if (word.length == 2) {
        found->declares_api |= text_accept(&text, "{"); // a namespace of the user's
    } else if (!found->names_api && g_ascii_isupper(word.text[2])) {
        found->names_api = api_find(slice_name(word));
    }
}

static void read_token(Surveyor *s, Slice token, CodeText text)
{
    s->has_code |= s->depth == 1;
    s->nesting += (token.text[0] == '{') - (token.text[0] == '}');
    if (token.length >= 2 && token.text[0] == 'c' && token.text[1] == 'l')
        note_word(&s->found, token, text);
    else if (slice_is(token, "using"))
        s->found.names_bindings |= text_accept(&text, "namespace") && text_accept(&text, "cl");
    else if (token.length > 4 && memcmp(token.text, "_cl_", 4) == 0)
        s->found.defines_handles |= api_handle_of_tag(slice_name(token)) &&
                                    slice_among(text_peek(text), (const char *[]){"{", ":", "final", NULL});
}

// Whether a second #include would give nothing.
static bool is_guarded(const Surveyor *s, const Branches *branches)
{
    if (branches->is_once || branches->outside != 1 || !s->current->directives.count)
        return branches->is_once;
    CodeText line = s->current->directives.items[0];
    Slice directive = text_token(&line);
    return g_str_has_prefix(directive.text, "if") && !directive_holds(s->found.macros, directive, line);
}

static void read_text(Surveyor *s, CodeText text)
{
    Branches branches = {0};
    for (Slice token; (token = text_token(&text)).length;) {
        if (token.text[0] == '#') {
            size_t length = past_directive(text.at, text.end) - text.at;
            const char *copy = arena_strndup(s->arena, text.at, length);
            text.at += length;
            note_probes(s, (CodeText){copy, copy + length});
            read_directive(s, (CodeText){copy, copy + length}, &branches);
        } else if (!branches.skipped) {
            branches.outside += !branches.open;
            read_token(s, token, text);
        }
    }
    s->current->is_movable &= !s->nesting && is_guarded(s, &branches);
}

static void read_content(Surveyor *s, const char *path)
{
    Slice content = {g_str_equal(path, s->request->file) ? s->request->text : NULL, s->request->length};
    for (uint32_t i = 0; !content.text && i < s->request->overlays.count; i++)
        if (s->request->overlays.items[i].file == path)
            content = s->request->overlays.items[i].text;
    g_autofree char *read = NULL;
    if (!content.text && g_file_get_contents(path, &read, &content.length, NULL))
        content.text = read;
    if (content.text)
        read_text(s, (CodeText){content.text, content.text + content.length});
}

static void read_file(Surveyor *s, const char *path)
{
    Visit *outer = s->current, *visit = s->depth < MAX_INCLUDE_DEPTH ? visit_new(s, path) : NULL;
    if (!visit)
        return;
    s->current = visit;
    s->depth++;
    const Visit *earlier = s->earlier ? g_hash_table_lookup(s->earlier->visits, path) : NULL;
    Branches branches = {0};
    for (uint32_t i = 0; earlier && i < earlier->directives.count; i++)
        read_directive(s, earlier->directives.items[i], &branches);
    if (!earlier)
        read_content(s, path);
    visit->changes_before = s->found.changes.count;
    s->depth--;
    s->current = outer;
}

static void read_flag(Surveyor *s, const char *flag)
{
    if (g_str_has_prefix(flag, "-D")) {
        CodeText text = {flag + 2, strchr(flag, '\0')};
        const char *name = slice_name(text_token(&text)),
                   *value = strchr(flag, '=') ? strchr(flag, '=') + 1 : "1";
        define(s, name, (CodeText){value, strchr(value, '\0')});
    } else if (g_str_has_prefix(flag, "-U")) {
        undefine(s, g_intern_string(flag + 2));
    }
}

static Surveyor surveyor_new(Arena *arena, const ParseRequest *request, const Survey *earlier)
{
    Surveyor s = {{g_hash_table_new(NULL, NULL), g_tree_new(compare_names), g_hash_table_new(NULL, NULL)},
                  arena,
                  request,
                  earlier};
    for (const char *const *flag = predefined_macros; *flag; flag++)
        read_flag(&s, *flag);
    if (request->language == LANGUAGE_CXX)
        read_flag(&s, "-D__cplusplus=201703");
    for (const char *const *flag = request->flags; flag && *flag; flag++)
        read_flag(&s, *flag);
    return s;
}

static Survey read_main_file(Surveyor *s)
{
    s->layer = UNSHARED;
    for (const char *const *flag = s->request->flags; flag && *flag; flag++)
        if (g_str_has_prefix(*flag, "-include") || g_str_has_prefix(*flag, "-imacros"))
            include(s, s->request->file, *flag + strlen("-include"), true);
    read_file(s, g_intern_string(s->request->file));
    return s->found;
}

Survey survey_file(Arena *arena, const ParseRequest *request)
{
    Surveyor s = surveyor_new(arena, request, NULL);
    return read_main_file(&s);
}

Survey survey_shared(Arena *arena, const ParseRequest *request, const Survey *natural, unsigned layers)
{
    Surveyor s = surveyor_new(arena, request, natural);
    for (; s.layer < layers; s.layer++) {
        for (const char *const *name = request->shared.layers[s.layer] + 1; *name; name++) {
            const Visit *visit = g_hash_table_lookup(natural->visits, g_intern_string(*name));
            if (visit && visit->is_movable)
                read_file(&s, visit->name);
        }
    }
    return read_main_file(&s);
}

void survey_clear(Survey *survey)
{
    g_hash_table_unref(survey->macros);
    g_tree_unref(survey->settings);
    g_hash_table_unref(survey->visits);
}

unsigned survey_target_version(const Survey *survey)
{
    const char *value = g_tree_lookup(survey->settings, "CL_HPP_TARGET_OPENCL_VERSION");
    if (!value)
        value = g_tree_lookup(survey->settings, "CL_TARGET_OPENCL_VERSION");
    return value ? g_ascii_strtoull(value, NULL, 10) : 0;
}
