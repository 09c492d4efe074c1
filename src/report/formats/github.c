// GitHub's workflow commands, which become annotations. Columns count characters, the last one included.
#include "report/location.h"
#include "report/report.h"
#include "report/terminal.h"

#include <string.h>

// The runner splits a command at line ends, and its properties at the `separators` too.
static void write_escaped(FILE *stream, const char *text, const char *separators)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (; *text; text++) {
        if (strchr("%\r\n", *text) || strchr(separators, *text))
            g_string_append_printf(escaped, "%%%02X", *text);
        else
            g_string_append_c(escaped, *text);
    }
    g_autofree char *shown = printable(escaped->str);
    fputs(shown, stream);
}

static void write_annotation(FILE *stream, const Report *report, const Diagnostic *d)
{
    g_autofree char *path = path_relative(report->folder, d->span.file);
    fprintf(stream, "::%s file=", d->severity == SEVERITY_ADVICE ? "notice" : severity_name(d->severity));
    write_escaped(stream, path, ":,");
    TextRange range = text_range_of(report->sources, d->span, COLUMNS_CHARACTERS);
    if (range.begin.line)
        fprintf(stream, ",line=%u,endLine=%u", range.begin.line, range.end.line);
    // GitHub takes columns only for a range within one line.
    if (range.begin.line && range.begin.line == range.end.line)
        fprintf(stream, ",col=%u,endColumn=%u", range.begin.column,
                MAX(range.begin.column, range.end.column - 1));
    fprintf(stream, ",title=%s::", d->rule->id);
    g_autofree char *message = message_with_notes(report, d);
    write_escaped(stream, message, "");
    fputc('\n', stream);
}

void write_github(FILE *stream, const Report *report)
{
    for (guint i = 0; i < report->diagnostics->len; i++)
        write_annotation(stream, report, report->diagnostics->pdata[i]);
}
