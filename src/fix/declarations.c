// What a fix brings into a file: headers and names.
#include "base/lexer.h"
#include "fix/edits.h"
#include "fix/layout.h"

#include <string.h>

// What the directives above a use say about including a header. Depths count open conditionals.
typedef struct {
    uint32_t place; // after the includes that head the file, in no conditional that has closed
    int depth, place_depth, header_depth;
    bool has_header, code_began;
} Includes;

static uint32_t directive_end(Slice file, uint32_t offset)
{
    return next_line(file, past_directive(file.text + offset, file.text + file.length) - file.text);
}

static void read_directive(Includes *seen, const char *name, uint32_t end, const char *header)
{
    if (g_str_has_prefix(name, "if")) {
        seen->depth++;
    } else if (g_str_has_prefix(name, "include")) {
        const char *included = name + strlen("include");
        if (!seen->has_header && g_str_has_prefix(included + strspn(included, " \t"), header)) {
            seen->has_header = true;
            seen->header_depth = seen->depth;
        }
        if (!seen->code_began) {
            seen->place = end;
            seen->place_depth = seen->depth;
        }
    } else if (g_str_has_prefix(name, "el") || g_str_has_prefix(name, "endif")) {
        seen->has_header &= seen->header_depth < seen->depth;
        if (seen->place_depth == seen->depth)
            seen->place = end;
        seen->depth -= name[1] == 'n';
        seen->place_depth = MIN(seen->place_depth, seen->depth);
    }
}

void fix_include(Fix *fix, Sources *sources, Span use, const char *header)
{
    if (!fix)
        return;
    Slice file = source_file(sources, use.file);
    const char *bracketed = arena_printf(fix->arena, "<%s>", header);
    Includes seen = {.place = g_str_has_prefix(file.text, "\xEF\xBB\xBF") ? 3 : 0};
    for (uint32_t at = seen.place; (at = skip_space_and_comments(file, at)) < MIN(use.begin, file.length);) {
        const char *line = file.text + at;
        at = *line == '#' ? directive_end(file, at) : next_line(file, at);
        if (*line == '#')
            read_directive(&seen, line + 1 + strspn(line + 1, " \t"), at, bracketed);
        else
            seen.code_began = true;
    }
    if (seen.has_header)
        return;
    const char *text = arena_printf(fix->arena, "#include %s%s", bracketed, line_end_at(file, seen.place));
    for (uint32_t i = 0; i < fix->edits.count; i++)
        if (fix->edits.items[i].span.file == use.file && g_str_equal(fix->edits.items[i].text, text))
            return;
    fix_replace(fix, (Span){use.file, seen.place, seen.place}, "%s", text);
}

static bool is_taken(const Fix *fix, Slice file, const char *name)
{
    for (uint32_t i = 0; i < fix->names.count; i++)
        if (g_str_equal(fix->names.items[i], name))
            return true;
    for (const char *at = file.text; (at = strstr(at, name)); at++)
        if ((at == file.text || !is_word_part(at[-1])) && !is_word_part(at[strlen(name)]))
            return true;
    return false;
}

const char *fix_free_name(Fix *fix, Sources *sources, Span use, const char *wanted)
{
    if (!fix)
        return wanted;
    const char *name = arena_printf(fix->arena, "%s", wanted);
    for (unsigned number = 2; is_taken(fix, source_file(sources, use.file), name); number++)
        name = arena_printf(fix->arena, "%s%u", wanted, number);
    LIST_PUSH(fix->arena, &fix->names, name);
    return name;
}
