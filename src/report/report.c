// The table of formats, and the text that several of them share.
#include "report/report.h"

#include "report/location.h"

const Format formats[] = {
    {"text", write_text, true},
    {"json", write_json, true},
    {"sarif", write_sarif, false, "GITHUB_WORKSPACE"},
    {"github", write_github, false, "GITHUB_WORKSPACE"},
    {"gitlab", write_gitlab, false, "CI_PROJECT_DIR"},
    {"gcc", write_gcc, false},
    {0},
};

char *place_text(const Report *report, Span span)
{
    return location_text(report->sources, report->folder, span, COLUMNS_CHARACTERS);
}

char *message_with_notes(const Report *report, const Diagnostic *d)
{
    GString *text = g_string_new(d->message);
    if (d->label)
        g_string_append_printf(text, "\n%s", d->label);
    for (uint32_t i = 0; i < d->notes.count; i++) {
        const Note *note = &d->notes.items[i];
        g_string_append_printf(text, "\n%s", note->message);
        if (note->span.file) {
            g_autofree char *where = place_text(report, note->span);
            g_string_append_printf(text, " (%s)", where);
        }
    }
    const Fix *fix = preferred_fix(d, true);
    if (fix)
        g_string_append_printf(text, "\nfix: %s", fix->title);
    return g_string_free(text, FALSE);
}

GapKind gap_kind(const Coverage *coverage, unsigned index)
{
    const GapKind kinds[GAP_KIND_COUNT] = {
        {"file-failed", "Files that could not be read", &coverage->files_failed},
        {"file-incomplete", "Files that were read in part", &coverage->files_incomplete},
        {"calls-unread", "OpenCL calls that were not read", &coverage->unread},
        {"cut-short", "Functions that were not followed to the end", &coverage->cut_short},
        {"arg-unmatched", "Arguments that were not checked", &coverage->arguments.gaps},
        {"launch-unchecked", "Launches that were not checked", &coverage->launches.gaps},
        {"kernel-unsanitized", "What the sanitizer did not check", &coverage->unsanitized},
        {"kernel-unchecked", "Kernels whose bodies were not checked in full", &coverage->kernels_unchecked},
    };
    return kinds[index];
}
