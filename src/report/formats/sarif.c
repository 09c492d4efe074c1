// SARIF 2.1.0, for code scanning services. Columns count UTF-16 code units.
#include "report/fingerprint.h"
#include "report/json.h"
#include "report/location.h"
#include "report/report.h"

#define SCHEMA "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define ROOT_ID "SRCROOT"

static void add_level(cJSON *object, Severity severity)
{
    json_add_text(object, "level", severity == SEVERITY_ADVICE ? "note" : severity_name(severity));
}

// In a message, braces would be read as placeholders and "[text](target)" as a link.
static void add_message(cJSON *object, const char *key, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "{", "{{", 0);
    g_string_replace(escaped, "}", "}}", 0);
    g_string_replace(escaped, "](", "\\](", 0);
    json_add_text(cJSON_AddObjectToObject(object, key), "text", escaped->str);
}

static void add_uri(cJSON *object, const char *path)
{
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    g_autofree char *uri = g_strconcat(g_path_is_absolute(path) ? "file://" : "", escaped, NULL);
    json_add_text(object, "uri", uri);
    if (!g_path_is_absolute(path))
        json_add_text(object, "uriBaseId", ROOT_ID);
}

static void add_artifact(cJSON *object, const Report *report, const char *file)
{
    g_autofree char *path = path_relative(report->folder, file);
    add_uri(cJSON_AddObjectToObject(object, "artifactLocation"), path);
}

static void add_region(cJSON *object, const char *key, TextRange range)
{
    cJSON *added = cJSON_AddObjectToObject(object, key);
    cJSON_AddNumberToObject(added, "startLine", range.begin.line);
    cJSON_AddNumberToObject(added, "startColumn", range.begin.column);
    cJSON_AddNumberToObject(added, "endLine", range.end.line);
    cJSON_AddNumberToObject(added, "endColumn", range.end.column);
}

static void describe_location(cJSON *location, const Report *report, Span span)
{
    cJSON *physical = cJSON_AddObjectToObject(location, "physicalLocation");
    add_artifact(physical, report, span.file);
    TextRange range = text_range_of(report->sources, span, COLUMNS_UTF16);
    if (range.begin.line)
        add_region(physical, "region", range);
}

static cJSON *add_location(cJSON *locations, const Report *report, Span span)
{
    cJSON *location = json_append_object(locations);
    describe_location(location, report, span);
    return location;
}

static void add_fix(cJSON *fixes, const Report *report, const Fix *fix)
{
    cJSON *object = json_append_object(fixes), *replacements = NULL;
    add_message(object, "description", fix->title);
    cJSON_AddBoolToObject(cJSON_AddObjectToObject(object, "properties"), "safe", fix->safe);
    cJSON *changes = cJSON_AddArrayToObject(object, "artifactChanges");
    for (uint32_t i = 0; i < fix->edits.count; i++) {
        Span span = fix->edits.items[i].span;
        if (i == 0 || span.file != fix->edits.items[i - 1].span.file) {
            cJSON *change = json_append_object(changes);
            add_artifact(change, report, span.file);
            replacements = cJSON_AddArrayToObject(change, "replacements");
        }
        cJSON *replacement = json_append_object(replacements);
        add_region(replacement, "deletedRegion",
                   (TextRange){position_of(report->sources, span.file, span.begin, COLUMNS_UTF16),
                               position_of(report->sources, span.file, span.end, COLUMNS_UTF16)});
        json_add_text(cJSON_AddObjectToObject(replacement, "insertedContent"), "text",
                      fix->edits.items[i].text);
    }
}

static void add_flow_step(cJSON *steps, const Report *report, Span span, const char *message)
{
    cJSON *location = cJSON_AddObjectToObject(json_append_object(steps), "location");
    describe_location(location, report, span);
    add_message(location, "message", message);
}

static bool add_flow_steps(cJSON *steps, const Report *report, const Diagnostic *d, NoteRole role)
{
    int before = cJSON_GetArraySize(steps);
    for (uint32_t i = 0; i < d->notes.count; i++)
        if (d->notes.items[i].role == role)
            add_flow_step(steps, report, d->notes.items[i].span, d->notes.items[i].message);
    return cJSON_GetArraySize(steps) > before;
}

// The decisions that lead to the finding, and then the calls that lead from it down to OpenCL.
static void add_code_flow(cJSON *result, const Report *report, const Diagnostic *d)
{
    g_autoptr(cJSON) flows = cJSON_CreateArray();
    cJSON *thread = json_append_object(cJSON_AddArrayToObject(json_append_object(flows), "threadFlows"));
    cJSON *steps = cJSON_AddArrayToObject(thread, "locations");
    bool has_conditions = add_flow_steps(steps, report, d, NOTE_CONDITION);
    add_flow_step(steps, report, d->span, d->message);
    if (add_flow_steps(steps, report, d, NOTE_CALL) || has_conditions)
        cJSON_AddItemToObject(result, "codeFlows", g_steal_pointer(&flows));
}

static void add_result(cJSON *result, const Report *report, const Diagnostic *d)
{
    add_level(result, d->severity);
    cJSON *place = add_location(cJSON_AddArrayToObject(result, "locations"), report, d->span);
    if (d->label)
        add_message(place, "message", d->label);
    g_autoptr(GString) message = g_string_new(d->message);
    cJSON *related = cJSON_AddArrayToObject(result, "relatedLocations");
    for (uint32_t i = 0; i < d->notes.count; i++) {
        const Note *note = &d->notes.items[i];
        if (!note->span.file) {
            g_string_append_printf(message, "\n%s", note->message);
            continue;
        }
        cJSON *location = add_location(related, report, note->span);
        cJSON_AddNumberToObject(location, "id", i);
        add_message(location, "message", note->message);
    }
    add_message(result, "message", message->str);
    add_code_flow(result, report, d);
    if (d->count)
        cJSON_AddNumberToObject(result, "occurrenceCount", d->count);
    cJSON *fixes = d->fixes.count ? cJSON_AddArrayToObject(result, "fixes") : NULL;
    for (uint32_t i = 0; i < d->fixes.count; i++)
        add_fix(fixes, report, d->fixes.items[i]);
}

static void add_rule(cJSON *rules, const Report *report, const RuleInfo *rule)
{
    cJSON *object = json_append_object(rules);
    json_add_text(object, "id", rule->id);
    add_message(object, "shortDescription", rule->summary);
    add_message(object, "fullDescription", rule->summary);
    cJSON *help = cJSON_AddObjectToObject(object, "help");
    json_add_text(help, "text", report->page_of(rule));
    json_add_text(help, "markdown", report->page_of(rule));
    add_level(cJSON_AddObjectToObject(object, "defaultConfiguration"), rule->severity);
    cJSON_AddItemToObject(cJSON_AddObjectToObject(object, "properties"), "tags",
                          cJSON_CreateStringArray(&rule->group, 1));
}

static void add_results(cJSON *results, cJSON *rules, const Report *report)
{
    g_auto(GStrv) fingerprints = unique_fingerprints(report->sources, report->folder, report->diagnostics);
    g_autoptr(GPtrArray) described = g_ptr_array_new();
    for (guint i = 0; i < report->diagnostics->len; i++) {
        const Diagnostic *d = report->diagnostics->pdata[i];
        guint index = described->len;
        if (!g_ptr_array_find(described, d->rule, &index)) {
            g_ptr_array_add(described, (void *)d->rule);
            add_rule(rules, report, d->rule);
        }
        cJSON *result = json_append_object(results);
        json_add_text(result, "ruleId", d->rule->id);
        cJSON_AddNumberToObject(result, "ruleIndex", index);
        add_result(result, report, d);
        json_add_text(cJSON_AddObjectToObject(result, "partialFingerprints"), "cllint/v1", fingerprints[i]);
    }
}

static void add_invocation(cJSON *invocation, const Report *report)
{
    cJSON_AddBoolToObject(invocation, "executionSuccessful", true);
    cJSON *notifications = cJSON_AddArrayToObject(invocation, "toolExecutionNotifications");
    for (unsigned k = 0; k < GAP_KIND_COUNT; k++) {
        GapKind kind = gap_kind(report->coverage, k);
        for (uint32_t i = 0; i < kind.gaps->count; i++) {
            const Gap *gap = &kind.gaps->items[i];
            cJSON *notification = json_append_object(notifications);
            json_add_text(cJSON_AddObjectToObject(notification, "descriptor"), "id", kind.id);
            add_level(notification,
                      kind.gaps == &report->coverage->files_failed ? SEVERITY_WARNING : SEVERITY_ADVICE);
            add_message(notification, "message", gap->reason);
            if (gap->span.file)
                add_location(cJSON_AddArrayToObject(notification, "locations"), report, gap->span);
        }
    }
}

void write_sarif(FILE *stream, const Report *report)
{
    g_autoptr(cJSON) document = cJSON_CreateObject();
    json_add_text(document, "$schema", SCHEMA);
    json_add_text(document, "version", "2.1.0");
    cJSON *run = json_append_object(cJSON_AddArrayToObject(document, "runs"));
    cJSON *driver = cJSON_AddObjectToObject(cJSON_AddObjectToObject(run, "tool"), "driver");
    json_add_text(driver, "name", "cllint");
    json_add_text(driver, "version", CLLINT_VERSION);
    g_autofree char *root = g_build_path("/", report->folder, "/", NULL);
    add_uri(cJSON_AddObjectToObject(cJSON_AddObjectToObject(run, "originalUriBaseIds"), ROOT_ID), root);
    json_add_text(run, "columnKind", "utf16CodeUnits");
    add_results(cJSON_AddArrayToObject(run, "results"), cJSON_AddArrayToObject(driver, "rules"), report);
    add_invocation(json_append_object(cJSON_AddArrayToObject(run, "invocations")), report);
    json_print(stream, document);
}
