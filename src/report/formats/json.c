// The JSON format, for programs. Columns and offsets count bytes.
#include "report/json.h"
#include "report/formats/run.h"
#include "report/location.h"
#include "report/report.h"

static void add_file(cJSON *object, const Report *report, const char *file)
{
    g_autofree char *path = path_relative(report->folder, file);
    json_add_text(object, "file", path);
}

void add_place(cJSON *object, const Report *report, Span span)
{
    TextRange range = text_range_of(report->sources, span, COLUMNS_BYTES);
    add_file(object, report, span.file);
    cJSON_AddNumberToObject(object, "line", range.begin.line);
    cJSON_AddNumberToObject(object, "column", range.begin.column);
    cJSON_AddNumberToObject(object, "end_line", range.end.line);
    cJSON_AddNumberToObject(object, "end_column", range.end.column);
}

static void add_fix(cJSON *fixes, const Report *report, const Fix *fix)
{
    cJSON *object = json_append_object(fixes);
    json_add_text(object, "title", fix->title);
    cJSON_AddBoolToObject(object, "safe", fix->safe);
    cJSON *edits = cJSON_AddArrayToObject(object, "edits");
    for (uint32_t i = 0; i < fix->edits.count; i++) {
        Span span = fix->edits.items[i].span;
        cJSON *edit = json_append_object(edits);
        add_file(edit, report, span.file);
        cJSON_AddNumberToObject(edit, "offset", span.begin);
        cJSON_AddNumberToObject(edit, "length", span.end - span.begin);
        json_add_text(edit, "text", fix->edits.items[i].text);
    }
}

static void add_diagnostic(cJSON *diagnostics, const Report *report, const Diagnostic *d)
{
    cJSON *object = json_append_object(diagnostics);
    json_add_text(object, "rule", d->rule->id);
    json_add_text(object, "severity", severity_name(d->severity));
    json_add_text(object, "message", d->message);
    add_place(object, report, d->span);
    json_add_text(object, "label", d->label);
    if (d->count)
        cJSON_AddNumberToObject(object, "count", d->count);

    static const char *const roles[] = {
        [NOTE_CONDITION] = "condition", [NOTE_CALL] = "call", [NOTE_REPEAT] = "repeat"};
    // Every note has a place: a remark takes that of its diagnostic.
    cJSON *notes = cJSON_AddArrayToObject(object, "notes");
    for (uint32_t i = 0; i < d->notes.count; i++) {
        const Note *note = &d->notes.items[i];
        cJSON *added = json_append_object(notes);
        json_add_text(added, "message", note->message);
        if (note->role != NOTE_PLAIN)
            json_add_text(added, "role", roles[note->role]);
        add_place(added, report, note->span.file ? note->span : d->span);
    }
    cJSON *fixes = cJSON_AddArrayToObject(object, "fixes");
    for (uint32_t i = 0; i < d->fixes.count; i++)
        add_fix(fixes, report, d->fixes.items[i]);
}

static void add_tally(cJSON *object, const char *total, const char *checked, const SiteTally *tally)
{
    cJSON_AddNumberToObject(object, total, tally_total(tally));
    cJSON_AddNumberToObject(object, checked, tally_checked(tally));
}

static void add_site(cJSON *object, const Report *report, const KernelSite *site)
{
    json_add_text(object, "kind", site->is_launch ? "launch" : "argument");
    cJSON_AddBoolToObject(object, "checked", !site->shortfall);
    add_place(object, report, site->call);
    if (site->value.file && !site->is_launch)
        add_place(cJSON_AddObjectToObject(object, "value"), report, site->value);
    if (site->kernel)
        json_add_text(object, "kernel", site->kernel);
    if (site->parameter && site->type) {
        json_add_text(object, "parameter", site->parameter);
        json_add_text(object, "type", site->type);
    }
    if (site->declared.file)
        add_place(cJSON_AddObjectToObject(object, "declared"), report, site->declared);
}

static void add_coverage(cJSON *object, const Report *report)
{
    const Coverage *coverage = report->coverage;
    cJSON_AddNumberToObject(object, "files", coverage->files);
    cJSON_AddNumberToObject(object, "files_incomplete",
                            coverage->files_failed.count + coverage->files_incomplete.count);
    cJSON_AddNumberToObject(object, "files_failed", coverage->files_failed.count);
    cJSON_AddNumberToObject(object, "files_unrelated", coverage->files_unrelated);
    cJSON_AddNumberToObject(object, "calls_unread", coverage->unread_calls);
    add_tally(object, "arguments", "arguments_checked", &coverage->arguments);
    add_tally(object, "arg_sites", "arg_sites_matched", &coverage->arguments);
    add_tally(object, "launches", "launches_checked", &coverage->launches);
    cJSON_AddNumberToObject(object, "kernels", coverage->kernels);
    cJSON_AddNumberToObject(object, "kernels_checked", coverage->kernels - coverage->kernels_unchecked.count);

    cJSON *sites = report->verbose ? cJSON_AddArrayToObject(object, "sites") : NULL;
    for (uint32_t i = 0; sites && i < coverage->sites.count; i++)
        add_site(json_append_object(sites), report, &coverage->sites.items[i]);

    cJSON *gaps = cJSON_AddArrayToObject(object, "gaps");
    for (unsigned k = 0; k < GAP_KIND_COUNT; k++) {
        GapKind kind = gap_kind(coverage, k);
        for (uint32_t i = 0; i < kind.gaps->count; i++) {
            cJSON *gap = json_append_object(gaps);
            json_add_text(gap, "kind", kind.id);
            json_add_text(gap, "reason", kind.gaps->items[i].reason);
            if (kind.gaps->items[i].span.file)
                add_place(gap, report, kind.gaps->items[i].span);
        }
    }
}

void write_json(FILE *stream, const Report *report)
{
    g_autoptr(cJSON) document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "version", 1);
    cJSON *diagnostics = cJSON_AddArrayToObject(document, "diagnostics");
    for (guint i = 0; i < report->diagnostics->len; i++)
        add_diagnostic(diagnostics, report, report->diagnostics->pdata[i]);
    add_coverage(cJSON_AddObjectToObject(document, "coverage"), report);
    cJSON_AddNumberToObject(document, "suppressed", report->suppressed);
    cJSON_AddNumberToObject(document, "baselined", report->baselined);
    cJSON_AddNumberToObject(document, "fixed", report->fixed);
    if (report->run)
        add_run(cJSON_AddObjectToObject(document, "run"), report);
    json_print(stream, document);
}
