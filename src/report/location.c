// Turns byte offsets into each format's kind of column, and paths into relative ones.
#include "report/location.h"

#include "base/path.h"
#include "report/terminal.h"

#include <string.h>

// A byte that is not UTF-8 counts as one character, as it is in Latin-1.
static uint32_t column_in(Slice line, uint32_t byte_column, ColumnUnit unit)
{
    if (unit == COLUMNS_BYTES || byte_column == 0)
        return byte_column;
    uint32_t column = 1;
    for (const char *at = line.text, *end = at + MIN(byte_column - 1, line.length); at < end; column++) {
        gunichar c = g_utf8_get_char_validated(at, end - at);
        column += unit == COLUMNS_UTF16 && g_unichar_validate(c) && c > 0xFFFF;
        at = g_unichar_validate(c) ? g_utf8_next_char(at) : at + 1;
    }
    return column;
}

Position position_of(Sources *sources, const char *file, uint32_t offset, ColumnUnit unit)
{
    Position position = source_position(sources, file, offset);
    position.column = column_in(source_line(sources, file, position.line), position.column, unit);
    return position;
}

TextRange text_range_of(Sources *sources, Span span, ColumnUnit unit)
{
    if (span.line) {
        Slice line = source_line(sources, span.file, span.line);
        return (TextRange){{span.line, strspn(line.text, " \t") + 1},
                           {span.line, column_in(line, line.length + 1, unit)}};
    }
    if (!span.file || (!span.begin && !span.end))
        return (TextRange){0};
    Position begin = position_of(sources, span.file, span.begin, unit);
    Position end = position_of(sources, span.file, MAX(span.begin, span.end), unit);
    return (TextRange){begin, end.line ? end : begin};
}

char *path_relative(const char *folder, const char *path)
{
    g_autoptr(GString) steps_up = g_string_new(NULL);
    g_autofree char *shared = g_strdup(folder);
    while (!path_is_within(path, shared)) {
        *strrchr(shared, '/') = '\0';
        if (!*shared)
            return g_strdup(path);
        g_string_append(steps_up, "../");
    }
    const char *rest = path + strlen(shared);
    return g_strconcat(steps_up->str, rest + (*rest == '/'), NULL);
}

char *location_text(Sources *sources, const char *folder, Span span, ColumnUnit unit)
{
    g_autofree char *path = path_relative(folder, span.file);
    GString *text = g_string_new(NULL);
    append_printable(text, path, -1);
    Position position = text_range_of(sources, span, unit).begin;
    if (position.line)
        g_string_append_printf(text, ":%u", position.line);
    if (position.line && !span.line)
        g_string_append_printf(text, ":%u", position.column);
    return g_string_free(text, FALSE);
}
