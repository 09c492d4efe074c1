// Finds suppression comments, and the code that each covers, with no parser.
#include "report/suppressions.h"

#include "base/lexer.h"
#include "report/lines.h"

#include <string.h>

#define MARKER "cllint-disable"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

enum { LONGEST_STATEMENT = 50 }; // in lines

// Past a comment, or else a token or a blank.
static uint32_t skip_piece(Slice text, uint32_t offset)
{
    uint32_t end = skip_comment(text, offset);
    return end > offset ? end : past_token(text.text + offset, text.text + text.length) - text.text;
}

// The end of the line at `offset`, or of the last line of a call that begins on it.
static uint32_t statement_end(Slice text, uint32_t offset)
{
    int depth = 0, lines = 0;
    while (offset < text.length) {
        char c = text.text[offset];
        if (c == '\n' && (depth <= 0 || ++lines == LONGEST_STATEMENT))
            break;
        depth += (c == '(') - (c == ')');
        offset = skip_piece(text, offset);
    }
    return offset;
}

// Blank lines and other comments may stand between a comment and the line that it means.
static uint32_t next_code(Slice text, uint32_t offset)
{
    for (int skipped = 0; offset < text.length && skipped < LONGEST_STATEMENT; skipped++) {
        offset += strspn(text.text + offset, " \t\r\n");
        offset = skip_comment(text, offset);
    }
    return offset;
}

static Span with_space_before(Slice text, Span comment)
{
    uint32_t begin = comment.begin;
    while (begin > 0 && (text.text[begin - 1] == ' ' || text.text[begin - 1] == '\t'))
        begin--;
    if (line_finish(text, comment.end) != comment.end)
        return comment;
    bool is_alone = begin == line_begin(text, begin);
    return (Span){comment.file, begin, is_alone ? next_line(text, comment.end) : comment.end};
}

// Gives false for a form that does not exist.
static bool set_scope(Suppression *suppression, Slice text, const char *form)
{
    Span comment = suppression->span;
    if (g_str_equal(form, MARKER "-file")) {
        suppression->end = UINT32_MAX;
        return true;
    }
    if (g_str_equal(form, MARKER "-line"))
        suppression->begin = line_begin(text, comment.begin);
    else if (g_str_equal(form, MARKER "-next-line"))
        suppression->begin = next_code(text, next_line(text, comment.end));
    else
        return false;
    suppression->end = statement_end(text, suppression->begin);
    return true;
}

// The names are separated by commas, and whatever follows them is the author's reason.
static void read_comment(Arena *arena, Suppressions *found, Slice text, Span comment)
{
    const char *at = text.text + comment.begin + 2;
    at += strspn(at, " \t");
    if (strncmp(at, MARKER, strlen(MARKER)) != 0)
        return;
    Suppression whole = {.span = comment, .removal = with_space_before(text, comment)};
    size_t length = strspn(at, NAME_CHARACTERS);
    whole.name = set_scope(&whole, text, arena_strndup(arena, at, length)) ? "" : NULL;

    uint32_t first = found->count, previous_end = 0;
    for (at += length + strspn(at + length, ": \t"); whole.name && g_ascii_isalpha(*at);
         at += strspn(at, ", \t")) {
        Suppression one = whole;
        one.name = arena_strndup(arena, at, length = strspn(at, NAME_CHARACTERS));
        one.span = (Span){comment.file, at - text.text, at + length - text.text};
        if (found->count > first)
            one.removal = (Span){comment.file, previous_end, one.span.end};
        if (found->count == first + 1)
            found->items[first].removal =
                (Span){comment.file, found->items[first].span.begin, one.span.begin};
        LIST_PUSH(arena, found, one);
        previous_end = one.span.end;
        at += length + strspn(at + length, " \t");
        if (*at != ',')
            break;
    }
    if (found->count == first)
        LIST_PUSH(arena, found, whole);
}

Suppressions suppressions_scan(Arena *arena, const char *file, Slice text)
{
    Suppressions found = {0};
    if (!memmem(text.text, text.length, MARKER, strlen(MARKER)))
        return found;
    for (uint32_t offset = 0; offset < text.length;) {
        uint32_t end = skip_comment(text, offset);
        if (end > offset)
            read_comment(arena, &found, text, (Span){file, offset, end});
        offset = skip_piece(text, offset);
    }
    return found;
}
