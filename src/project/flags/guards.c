// Conditions are solved by trying: first one macro, then two, each with the values that the conditions name.
// Macros that the project's headers define are not known here, so only a parse shows that an answer is right.
#include "project/flags/guards.h"

#include "base/path.h"
#include "query/directive_condition.h"
#include "query/words.h"

enum { MOST_CHOICES = 16, MOST_SWITCHES = 4, DEEPEST_GUARD = 256 };

IfBranches guards_read(Arena *arena, const char *start)
{
    IfBranches guards = {0};
    IfBranch *open = NULL;
    for (CodeText text = {start, strchr(start, 0)}; text.at < text.end;) {
        Slice token = text_token(&text);
        if (!slice_is(token, "#"))
            continue;
        Slice word = text_peek(text);
        text.at = past_directive(text.at, text.end);
        IfBranch next = {open, NULL, {token.text, text.at}, text.at - start, text.end - start};
        bool continues = open && slice_begins(word, "el");
        if (continues || (open && slice_is(word, "endif"))) {
            open->end = token.text - start;
            next.earlier = open;
            next.outer = open = (IfBranch *)open->outer;
        }
        if (continues || slice_begins(word, "if")) {
            open = arena_copy(arena, &next, sizeof next);
            LIST_PUSH(arena, &guards, open);
        }
    }
    return guards;
}

const IfBranch *guard_at(IfBranches guards, uint32_t offset)
{
    uint32_t low = 0, high = guards.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (guards.items[middle]->begin <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    const IfBranch *guard = low ? guards.items[low - 1] : NULL;
    while (guard && guard->end <= offset)
        guard = guard->outer;
    return guard;
}

// What one choice sets. A system is chosen whole.
static const char *const systems[][8] = {
    {"-D_WIN32", "-DWIN32", "-D_WIN64", "-D_WINDOWS", "-U__linux__", "-U__linux", "-U__unix__"},
    {"-D__APPLE__", "-D__MACH__", "-D__MACOSX", "-DMACOSX", "-U__linux__", "-U__linux", "-U__unix__"},
    {"-D__ANDROID__", "-DANDROID"},
};

typedef struct {
    const IfBranch *guard;
    const char *choices[MOST_CHOICES]; // flags
    unsigned count;
    const char *chosen[MOST_SWITCHES];
} Search;

bool flag_sets_macro(const char *flag, const char *name)
{
    size_t length = strcspn(name, "=");
    return (flag[1] == 'D' || flag[1] == 'U') && strncmp(flag + 2, name, length) == 0 &&
           strchr("=", flag[2 + length]);
}

bool scan_tests(const Scan *scan, const char *flag)
{
    for (uint32_t i = 0; i < scan->tested.count; i++)
        if (flag_sets_macro(flag, scan->tested.items[i]))
            return true;
    return false;
}

// NULL for a flag that stands alone.
static const char *const *system_of(const char *flag)
{
    for (size_t i = 0; i < G_N_ELEMENTS(systems); i++)
        if (g_strv_contains(systems[i], flag))
            return systems[i];
    return NULL;
}

// The compiler's and OpenCL's own macros are nobody's to set, and `#ifdef NEVER` is meant as a comment.
static bool is_switch(const char *name)
{
    // Code may test the guard of a header that is missing here.
    bool is_include_guard = g_str_has_suffix(name, "_H__") || g_str_has_suffix(name, "_H");
    bool is_reserved = (g_str_has_prefix(name, "__") && !is_include_guard) || g_str_has_prefix(name, "_M") ||
                       g_str_has_prefix(name, "CL_VERSION_") || g_str_has_prefix(name, "cl_") ||
                       g_str_has_suffix(name, "_OPENCL_VERSION");
    return !is_reserved && !g_str_equal(name, "defined") && !g_str_equal(name, "false") &&
           !mentions_word(name, WORDS_DEAD_CODE);
}

static void add_choice(Search *search, const char *name, const char *value)
{
    g_autofree char *text = g_strconcat("-D", name, value ? "=" : NULL, value, NULL);
    const char *flag = g_intern_string(text);
    for (unsigned i = 0; i < search->count; i++)
        if (search->choices[i] == flag)
            return;
    if (search->count < MOST_CHOICES && (system_of(flag) || is_switch(name)))
        search->choices[search->count++] = flag;
}

static void add_choices(Search *search, CodeText line)
{
    const char *name = NULL;
    text_token(&line);
    text_token(&line);
    for (Slice token; (token = text_token(&line)).length;) {
        if (slice_is_word(token)) {
            add_choice(search, name = slice_name(token), NULL);
        } else if (name && g_ascii_isdigit(token.text[0])) {
            g_autofree char *next =
                g_strdup_printf("%" G_GUINT64_FORMAT, g_ascii_strtoull(token.text, NULL, 0) + 1);
            add_choice(search, name, slice_name(token));
            add_choice(search, name, next);
        }
    }
}

static bool is_taken(GHashTable *macros, const IfBranch *guard)
{
    CodeText line = {guard->directive.at + 1, guard->directive.end};
    Slice word = text_token(&line);
    return directive_holds(macros, word, line);
}

static bool leads_into(GHashTable *macros, const IfBranch *guard)
{
    for (; guard; guard = guard->outer) {
        if (!is_taken(macros, guard))
            return false;
        for (const IfBranch *earlier = guard->earlier; earlier; earlier = earlier->earlier)
            if (is_taken(macros, earlier))
                return false;
    }
    return true;
}

static void apply_flag(GHashTable *macros, const char *flag)
{
    const char *name = slice_name((Slice){flag + 2, strcspn(flag + 2, "=")}), *value = strchr(flag, '=');
    if (flag[1] == 'U')
        g_hash_table_remove(macros, name);
    else
        g_hash_table_insert(macros, (void *)name, (void *)(value ? value + 1 : "1"));
}

// False where the choices set one macro twice, or two systems.
static bool expand(Arena *arena, const Search *search, unsigned count, Switches *switches)
{
    switches->count = 0;
    for (unsigned i = 0; i < count; i++) {
        const char *flag = search->chosen[i];
        for (unsigned other = 0; other < i; other++)
            if (flag_sets_macro(search->chosen[other], flag + 2) ||
                (system_of(flag) && system_of(search->chosen[other])))
                return false;
        for (const char *const *each = system_of(flag); each && *each; each++)
            LIST_PUSH(arena, switches, g_intern_string(*each));
        if (!system_of(flag))
            LIST_PUSH(arena, switches, flag);
    }
    return true;
}

static bool try_choices(Arena *arena, Search *search, unsigned made, unsigned wanted, unsigned first,
                        Switches *switches)
{
    for (unsigned i = first; made < wanted && i < search->count; i++) {
        search->chosen[made] = search->choices[i];
        if (try_choices(arena, search, made + 1, wanted, i + 1, switches))
            return true;
    }
    if (made < wanted || !expand(arena, search, made, switches))
        return false;
    g_autoptr(GHashTable) macros = g_hash_table_new(NULL, NULL);
    for (const char *const *flag = predefined_macros; *flag; flag++)
        apply_flag(macros, *flag);
    apply_flag(macros, "-D__cplusplus=201703");
    apply_flag(macros, "-DCL_TARGET_OPENCL_VERSION=300");
    for (const char *const *version = opencl_version_macros; *version; version++)
        g_hash_table_insert(macros, (void *)g_intern_string(*version), "1");
    for (uint32_t i = 0; i < switches->count; i++)
        apply_flag(macros, switches->items[i]);
    return leads_into(macros, search->guard);
}

bool guard_switches(Arena *arena, const IfBranch *guard, Switches *switches)
{
    Search search = {guard};
    unsigned branches = 0;
    for (const IfBranch *level = guard; level && branches <= DEEPEST_GUARD; level = level->outer)
        for (const IfBranch *branch = level; branch && branches++ < DEEPEST_GUARD; branch = branch->earlier)
            add_choices(&search, branch->directive);
    *switches = (Switches){0};
    for (unsigned wanted = 0; branches <= DEEPEST_GUARD && wanted <= MOST_SWITCHES; wanted++) {
        if (try_choices(arena, &search, 0, wanted, 0, switches)) {
            if (switches->count)
                qsort(switches->items, switches->count, sizeof *switches->items, path_compare);
            return true;
        }
    }
    *switches = (Switches){0};
    return false;
}

bool switches_include(Switches all, Switches some)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < all.count; i++)
        for (uint32_t k = 0; k < some.count; k++)
            found += all.items[i] == some.items[k];
    return found == some.count;
}
