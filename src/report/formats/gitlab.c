// GitLab's Code Quality report.
#include "report/fingerprint.h"
#include "report/json.h"
#include "report/location.h"
#include "report/report.h"

void write_gitlab(FILE *stream, const Report *report)
{
    static const char *const severities[] = {
        [SEVERITY_ADVICE] = "info", [SEVERITY_WARNING] = "major", [SEVERITY_ERROR] = "critical"};
    g_auto(GStrv) fingerprints = unique_fingerprints(report->sources, report->folder, report->diagnostics);
    g_autoptr(cJSON) issues = cJSON_CreateArray();
    for (guint i = 0; i < report->diagnostics->len; i++) {
        const Diagnostic *d = report->diagnostics->pdata[i];
        cJSON *issue = json_append_object(issues);
        json_add_text(issue, "type", "issue");
        json_add_text(issue, "check_name", d->rule->id);
        json_add_text(issue, "description", d->message);
        json_add_text(issue, "severity", severities[d->severity]);
        json_add_text(issue, "fingerprint", fingerprints[i]);

        cJSON *location = cJSON_AddObjectToObject(issue, "location");
        g_autofree char *path = path_relative(report->folder, d->span.file);
        json_add_text(location, "path", path);
        TextRange range = text_range_of(report->sources, d->span, COLUMNS_BYTES);
        cJSON *lines = cJSON_AddObjectToObject(location, "lines");
        cJSON_AddNumberToObject(lines, "begin", MAX(range.begin.line, 1));
        cJSON_AddNumberToObject(lines, "end", MAX(range.end.line, 1));
    }
    json_print(stream, issues);
}
