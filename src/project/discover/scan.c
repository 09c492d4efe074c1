// Every file of a tree comes through here, so each question begins with a search that libc does quickly.
#include "project/discover/scan.h"

#include "api/api.h"
#include "base/lexer.h"
#include "project/discover/calls.h"

#include <string.h>

static const char *const binding_classes[] = {
    "Buffer", "CommandQueue", "Context",       "Device",  "EnqueueArgs", "Event",   "Image",
    "Kernel", "Memory",       "NDRange",       "Pipe",    "Platform",    "Program", "Sampler",
    "SVM",    "UserEvent",    "compatibility", "enqueue", "make_kernel", NULL,
};

static const char *skip_word(const char *text)
{
    while (is_word_part(*text))
        text++;
    return text;
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

static bool begins_with_any(const char *text, const char *const *prefixes)
{
    while (*prefixes && !g_str_has_prefix(text, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

static bool holds_any(const char *text, const char *const *parts)
{
    while (*parts && !strstr(text, *parts))
        parts++;
    return *parts != NULL;
}

static bool begins_line(const char *text, const char *place)
{
    while (place > text && (place[-1] == ' ' || place[-1] == '\t'))
        place--;
    // A byte-order mark ends in 0xBF.
    return place == text || strchr("\n\r\xBF", place[-1]);
}

static void read_include(Arena *arena, const char *open, Scan *scan)
{
    size_t length = *open == '"' || *open == '<' ? strcspn(open + 1, "\">\n") : 0;
    if (length == 0)
        return;
    char *name = g_strdelimit(arena_strndup(arena, open + 1, length), "\\", '/');
    LIST_PUSH(arena, &scan->includes, (Include){name, *open == '"'});
    scan->mentions_opencl |=
        begins_with_any(name, (const char *[]){"CL/", "OpenCL/", "cl.h", "boost/compute", NULL});
}

// Gives the last character of its line, which may have been spliced.
static const char *read_condition(Arena *arena, const char *text, const char *text_end, Scan *scan)
{
    const char *line_end = past_directive(text, text_end);
    for (const char *end; text < line_end; text = MAX(end, text + 1)) {
        end = skip_word(text);
        if (end > text && !g_ascii_isdigit(*text) && !slice_is((Slice){text, end - text}, "defined"))
            LIST_PUSH(arena, &scan->tested, arena_strndup(arena, text, end - text));
    }
    return line_end - 1;
}

static void read_directives(Arena *arena, const char *text, Scan *scan)
{
    for (const char *hash = text, *end = strchr(text, 0); (hash = strchr(hash, '#')); hash++) {
        if (!begins_line(text, hash))
            continue;
        const char *directive = skip_blanks(hash + 1);
        if (g_str_has_prefix(directive, "include") || g_str_has_prefix(directive, "import"))
            read_include(arena, skip_blanks(skip_word(directive)), scan);
        else if (g_str_has_prefix(directive, "if") || g_str_has_prefix(directive, "elif"))
            hash = read_condition(arena, skip_word(directive), end, scan);
    }
}

// `word` begins with "cl", and may be the end of a longer one, as in a wrapper named gegl_clFinish.
static void judge_word(const char *word, bool is_whole, Scan *scan)
{
    char name[64] = "_";
    size_t length = skip_word(word) - word;
    if (length + 2 > sizeof name)
        return;
    memcpy(name + 1, word, length);
    if (length == 2)
        scan->calls_opencl |=
            is_whole && g_str_has_prefix(word, "cl::") && begins_with_any(word + 4, binding_classes);
    else if (word[2] == '_')
        scan->mentions_opencl |= is_whole && api_handle_of_tag(name) != HANDLE_NONE;
    else
        scan->calls_opencl |= api_find(name + 1) != NULL;
}

static bool follows(const char *text, const char *place, const char *before)
{
    size_t length = strlen(before);
    return (size_t)(place - text) >= length && memcmp(place - length, before, length) == 0;
}

static void find_opencl(const char *text, Scan *scan)
{
    for (const char *word = text; !scan->calls_opencl && (word = strstr(word, "cl")); word += 2) {
        if (g_ascii_islower(word[2]))
            continue;
        judge_word(word, word == text || !is_word_part(word[-1]), scan);
        scan->calls_opencl |= word[2] == ';' && follows(text, word, "using namespace ");
        scan->mentions_opencl |= follows(text, word, "import pyopen");
    }
    scan->mentions_opencl |= scan->calls_opencl;
}

// Whether "kernel" at `word` is the keyword: what follows it, past the seams of a string, begins a function.
static bool begins_kernel(const char *text, const char *word)
{
    const char *next = word + strlen("kernel");
    bool follows_escape = word - text >= 2 && word[-2] == '\\';
    bool is_reserved = word - text >= 2 && word[-1] == '_' && word[-2] == '_';
    if (is_word_part(*next) || (word > text && is_word_part(word[-1]) && !is_reserved && !follows_escape))
        return false;
    next += strspn(next, " \t\r\n\"\\");
    return is_reserved || begins_with_any(next, (const char *[]){"void ", "__attribute__((reqd", NULL});
}

// Gives the end of the comment, directive or token at `text`.
static const char *skip_token(const char *text, const char *end)
{
    return *text == '#' ? past_directive(text, end) : MAX(past_comment(text, end), past_token(text, end));
}

static void find_kernel(const char *text, Scan *scan)
{
    const char *next = text, *end = strchr(text, 0);
    int depth = 0;
    for (const char *word = text; (word = strstr(word, "kernel")); word++) {
        scan->says_kernel = true;
        if (!begins_kernel(text, word))
            continue;
        const char *token = next;
        for (; next <= word; next = skip_token(token = next, end))
            depth += (*next == '(') - (*next == ')');
        if (*token == '/')
            continue;
        scan->is_kernel =
            is_word_part(*token) && !memchr(token, '"', next - token) && depth <= 0 && !scan->calls_opencl;
        scan->holds_kernel = !scan->is_kernel;
        return;
    }
}

static bool names_main(const char *text)
{
    const char *word = strstr(text, "main");
    while (word && *skip_blanks(word + strlen("main")) != '(')
        word = strstr(word + 1, "main");
    return word;
}

Scan scan_text(Arena *arena, const char *text)
{
    Scan scan = {0};
    read_directives(arena, text, &scan);
    find_opencl(text, &scan);
    if (scan.calls_opencl && is_bindings_text((CodeText){text, strchr(text, '\0')}))
        return (Scan){.includes = scan.includes, .mentions_opencl = true, .looks_like_cxx = true};
    find_kernel(text, &scan);
    if (scan.mentions_opencl || strstr(text, "setArg("))
        scan_calls(arena, text, NULL, &scan);
    scan.reads_files = holds_any(text, (const char *[]){"fopen", "fstream", NULL});
    scan.has_main = names_main(text);
    scan.looks_like_cxx =
        scan.mentions_opencl && holds_any(text, (const char *[]){"::", "\nnamespace ", "\nclass ", NULL});
    return scan;
}
