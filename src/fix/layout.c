// Reads a file's line ends and indentation, so that new code can copy them.
#include "fix/layout.h"

#include "base/lexer.h"
#include "fix/edits.h"

#include <string.h>

const char *line_end_at(Slice file, uint32_t offset)
{
    uint32_t end = next_line(file, offset);
    if (end > 0 && file.text[end - 1] != '\n')
        end = line_begin(file, offset);
    return end >= 2 && file.text[end - 2] == '\r' ? "\r\n" : "\n";
}

Slice indentation(Slice file, uint32_t offset)
{
    const char *line = file.text + line_begin(file, offset);
    return (Slice){line, strspn(line, " \t")};
}

bool begins_line(Slice file, uint32_t offset)
{
    return line_begin(file, offset) + indentation(file, offset).length >= offset;
}

Span with_its_line(Slice file, Span span)
{
    if (begins_line(file, span.begin) &&
        span.end + strspn(file.text + span.end, " \t") == line_finish(file, span.end))
        return (Span){span.file, line_begin(file, span.begin), next_line(file, span.end)};
    return span;
}

uint32_t skip_space_and_comments(Slice file, uint32_t offset)
{
    return offset < file.length ? past_space(file.text + offset, file.text + file.length) - file.text
                                : offset;
}

// What the nearest block above the offset adds to the indentation of its opening line.
static Slice indentation_step(Slice file, uint32_t offset)
{
    for (const char *brace; (brace = memrchr(file.text, '{', offset)); offset = brace - file.text) {
        uint32_t at = brace - file.text;
        Slice outer = indentation(file, at), inner = indentation(file, skip_space_and_comments(file, at + 1));
        if (inner.length > outer.length)
            return (Slice){inner.text + outer.length, inner.length - outer.length};
    }
    return (Slice){"    ", 4};
}

const char *fix_layout(Fix *fix, Sources *sources, Span span, const char *text)
{
    Slice file = source_file(sources, span.file);
    if (!fix || span.begin > file.length)
        return text;
    Slice indent = indentation(file, span.begin), step = indentation_step(file, span.begin);
    g_autoptr(GString) out = g_string_new(NULL);
    for (; *text; text++) {
        if (*text == '\t') {
            g_string_append_len(out, step.text, step.length);
        } else if (*text == '\n') {
            g_string_append(out, line_end_at(file, span.begin));
            g_string_append_len(out, indent.text, text[1] == '\n' ? 0 : indent.length);
        } else if (*text != '\r') {
            g_string_append_c(out, *text);
        }
    }
    return arena_strndup(fix->arena, out->str, out->len);
}
