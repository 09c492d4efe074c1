// Walks text by lines, and turns edits into changed lines.
#include "report/lines.h"

#include "base/lexer.h"

#include <string.h>

uint32_t line_begin(Slice file, uint32_t offset)
{
    const char *newline = memrchr(file.text, '\n', offset);
    return newline ? newline + 1 - file.text : 0;
}

uint32_t next_line(Slice file, uint32_t offset)
{
    const char *newline = memchr(file.text + offset, '\n', file.length - offset);
    return newline ? (size_t)(newline + 1 - file.text) : file.length;
}

uint32_t line_finish(Slice file, uint32_t offset)
{
    uint32_t end = next_line(file, offset);
    end -= end > offset && file.text[end - 1] == '\n';
    return end - (end > offset && file.text[end - 1] == '\r');
}

Slice take_line(Slice *text)
{
    Slice line = {text->text, next_line(*text, 0)};
    *text = (Slice){text->text + line.length, text->length - line.length};
    return line;
}

uint32_t count_lines(Slice text)
{
    uint32_t count = 0;
    while (take_line(&text).length)
        count++;
    return count;
}

uint32_t skip_comment(Slice text, uint32_t offset)
{
    return past_comment(text.text + offset, text.text + text.length) - text.text;
}

static int compare_edits(const void *first, const void *second, void *unused G_GNUC_UNUSED)
{
    Span a = ((const Edit *)first)->span, b = ((const Edit *)second)->span;
    if (a.file != b.file)
        return strcmp(a.file, b.file);
    return a.begin != b.begin ? (a.begin < b.begin ? -1 : 1) : (a.end > b.end) - (a.end < b.end);
}

void edits_sort(Edit *edits, uint32_t count)
{
    g_autoptr(GArray) array = g_array_new(FALSE, FALSE, sizeof *edits);
    g_array_append_vals(array, edits, count);
    g_array_sort_with_data(array, compare_edits, NULL); // stable, which qsort is not
    for (uint32_t i = 0; i < count; i++)
        edits[i] = g_array_index(array, Edit, i);
}

static bool same_text(Slice a, Slice b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static Slice take_last_line(Slice *text)
{
    uint32_t begin = line_begin(*text, text->length ? text->length - 1 : 0);
    Slice line = {text->text + begin, text->length - begin};
    text->length = begin;
    return line;
}

static Change without_equal_lines(Change change, Slice (*take)(Slice *))
{
    for (Change rest = change; rest.removed.length && same_text(take(&rest.removed), take(&rest.added));)
        change = rest;
    return change;
}

Changes changes_of(Arena *arena, Slice file, const Edit *edits, uint32_t count)
{
    Changes changes = {0};
    for (uint32_t i = 0; i < count;) {
        uint32_t begin = line_begin(file, edits[i].span.begin), copied = begin;
        g_autoptr(GString) added = g_string_new(NULL);
        do {
            g_string_append_len(added, file.text + copied, edits[i].span.begin - copied);
            g_string_append(added, edits[i].text);
            copied = edits[i++].span.end;
        } while (i < count && line_begin(file, edits[i].span.begin) <= copied);
        uint32_t end = next_line(file, copied);
        g_string_append_len(added, file.text + copied, end - copied);

        Change change = {{file.text + begin, end - begin},
                         {arena_copy(arena, added->str, added->len + 1), added->len}};
        change = without_equal_lines(without_equal_lines(change, take_line), take_last_line);
        if (change.removed.length || change.added.length)
            LIST_PUSH(arena, &changes, change);
    }
    return changes;
}
