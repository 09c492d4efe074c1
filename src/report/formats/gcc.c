// One line for each finding and for each of its notes that has a place, as a compiler prints it, for editors.
// Columns count bytes.
#include "report/location.h"
#include "report/report.h"
#include "report/terminal.h"

static void write_line(FILE *stream, const Report *report, Span span, const char *level, const char *text)
{
    g_autofree char *where = location_text(report->sources, report->folder, span, COLUMNS_BYTES);
    g_autofree char *message = printable(text);
    fprintf(stream, "%s: %s: %s", where, level, message);
}

void write_gcc(FILE *stream, const Report *report)
{
    for (guint i = 0; i < report->diagnostics->len; i++) {
        const Diagnostic *d = report->diagnostics->pdata[i];
        write_line(stream, report, d->span,
                   d->severity == SEVERITY_ADVICE ? "note" : severity_name(d->severity), d->message);
        fprintf(stream, " [%s]\n", d->rule->id);
        for (uint32_t n = 0; n < d->notes.count; n++) {
            if (!d->notes.items[n].span.file)
                continue;
            write_line(stream, report, d->notes.items[n].span, "note", d->notes.items[n].message);
            fputc('\n', stream);
        }
    }
}
