// Prints source lines under a gutter, measured in terminal cells.
#include "report/formats/snippet.h"

#include "report/lines.h"
#include "report/location.h"

#include <string.h>

// In bytes: a generated or minified line is cut down to the part that matters.
enum { LONGEST_LINE = 200, KEPT_BEFORE = 60 };

// Gives the number of terminal cells that the text takes.
static int append_code(GString *out, const char *text, size_t length)
{
    g_autoptr(GString) shown = g_string_new(NULL);
    append_printable(shown, text, length);
    g_string_replace(shown, "\t", "    ", 0);
    g_string_append(out, shown->str);
    int width = 0;
    for (const char *at = shown->str; *at; at = g_utf8_next_char(at))
        width += g_unichar_iszerowidth(g_utf8_get_char(at)) ? 0 : 1 + g_unichar_iswide(g_utf8_get_char(at));
    return width;
}

static size_t character_start(Slice line, size_t offset)
{
    while (offset > 0 && offset < line.length && (line.text[offset] & 0xC0) == 0x80)
        offset--;
    return MIN(offset, line.length);
}

typedef struct {
    int indent, width;
} Mark;

// Gives the cells that the bytes from `begin` to `end` came to.
static Mark append_line(GString *out, Slice line, size_t begin, size_t end)
{
    begin = MIN(begin, line.length);
    size_t first = line.length > LONGEST_LINE ? character_start(line, begin - MIN(begin, KEPT_BEFORE)) : 0;
    size_t last = MAX(begin, character_start(line, first + LONGEST_LINE));
    end = CLAMP(end, begin, last);

    Mark mark = {append_code(out, "...", first ? 3 : 0)};
    mark.indent += append_code(out, line.text + first, begin - first);
    mark.width = append_code(out, line.text + begin, end - begin);
    append_code(out, line.text + end, last - end);
    g_string_append(out, last < line.length ? "..." : "");
    return mark;
}

void print_location(Printer *printer, Span span)
{
    const Report *report = printer->report;
    g_autofree char *where = place_text(report, span);
    g_string_append_printf(printer->out, "%*s%s-->%s %s\n", printer->gutter, "", printer->colours->blue,
                           printer->colours->reset, where);
}

// With no number for line 0.
static void print_gutter(Printer *printer, uint32_t line, const char *then)
{
    g_string_append_printf(printer->out, "%s%*.0u |%s%s", printer->colours->blue, printer->gutter, line,
                           printer->colours->reset, then);
}

static Slice first_line(const Printer *printer, Span span, TextRange *range)
{
    *range = text_range_of(printer->report->sources, span, COLUMNS_BYTES);
    return source_line(printer->report->sources, span.file, range->begin.line);
}

static Mark print_numbered_line(Printer *printer, Slice line, TextRange range)
{
    print_gutter(printer, range.begin.line, " ");
    size_t end = range.end.line == range.begin.line ? range.end.column - 1 : line.length;
    Mark mark = append_line(printer->out, line, range.begin.column - 1, end);
    g_string_append_c(printer->out, '\n');
    return mark;
}

void print_line(Printer *printer, Span span)
{
    TextRange range;
    Slice line = first_line(printer, span, &range);
    if (line.length)
        print_numbered_line(printer, line, range);
}

void print_marked_line(Printer *printer, Span span, const char *colour, const char *text)
{
    TextRange range;
    Slice line = first_line(printer, span, &range);
    if (!line.length)
        return;
    print_gutter(printer, 0, "\n");
    Mark mark = print_numbered_line(printer, line, range);
    print_gutter(printer, 0, " ");
    g_autofree char *carets = g_strnfill(MAX(mark.width, 1), '^');
    g_autofree char *shown = printable(text ? text : "");
    g_string_append_printf(printer->out, "%*s%s%s%s%s%s\n", mark.indent, "", colour, carets, text ? " " : "",
                           shown, printer->colours->reset);
}

static void print_changed_lines(Printer *printer, Slice lines, uint32_t number, char sign, size_t focus)
{
    const char *colour = sign == '-' ? printer->colours->red : printer->colours->green;
    for (Slice line; (line = take_line(&lines)).length; number++, focus = 0) {
        line.length = line_finish(line, 0);
        g_string_append_printf(printer->out, "%s%*u %c ", colour, printer->gutter, number, sign);
        append_line(printer->out, line, character_start(line, focus), 0);
        g_string_append_printf(printer->out, "%s\n", printer->colours->reset);
    }
}

static size_t first_difference(Slice a, Slice b)
{
    size_t offset = 0;
    while (offset < MIN(a.length, b.length) && a.text[offset] == b.text[offset])
        offset++;
    return offset;
}

static void print_file_edits(Printer *printer, Arena *arena, const Edit *edits, uint32_t count)
{
    Sources *sources = printer->report->sources;
    Slice file = source_file(sources, edits->span.file);
    Changes changes = changes_of(arena, file, edits, count);
    int lines_gained = 0;
    for (uint32_t i = 0; i < changes.count; i++) {
        Change change = changes.items[i];
        uint32_t line = source_position(sources, edits->span.file, change.removed.text - file.text).line;
        size_t focus = first_difference(change.removed, change.added);
        print_changed_lines(printer, change.removed, line, '-', focus);
        print_changed_lines(printer, change.added, line + lines_gained, '+', focus);
        lines_gained += count_lines(change.added) - count_lines(change.removed);
    }
}

void print_edits(Printer *printer, const Fix *fix, const char *shown_file)
{
    Arena arena = {0};
    const Edit *edits = fix->edits.items;
    for (uint32_t first = 0, end = 0; first < fix->edits.count; first = end) {
        while (end < fix->edits.count && edits[end].span.file == edits[first].span.file)
            end++;
        if (edits[first].span.file != shown_file)
            print_location(printer, (Span){shown_file = edits[first].span.file});
        print_file_edits(printer, &arena, edits + first, end - first);
    }
    arena_clear(&arena);
}
