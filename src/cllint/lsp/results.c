#include "cllint/lsp/results.h"

static void send_progress(Results *results, const char *kind, const char *message)
{
    cJSON *params = cJSON_CreateObject();
    cJSON_AddNumberToObject(params, "token", results->progress);
    cJSON *value = cJSON_AddObjectToObject(params, "value");
    json_add_text(value, "kind", kind);
    json_add_text(value, "title", g_str_equal(kind, "begin") ? "cllint" : NULL);
    json_add_text(value, "message", message);
    editor_notify(results->editor, "$/progress", params);
}

void show_progress(Results *results, const char *message)
{
    Editor *editor = results->editor;
    if (results->progress) {
        send_progress(results, "report", message);
    } else if (editor->shows_progress) {
        results->progress = editor->requests_sent + 1;
        cJSON *params = cJSON_CreateObject();
        cJSON_AddNumberToObject(params, "token", results->progress);
        editor_request(editor, "window/workDoneProgress/create", params);
        send_progress(results, "begin", message);
    }
}

void end_progress(Results *results)
{
    if (results->progress)
        send_progress(results, "end", NULL);
    results->progress = 0;
}

static int errors_in(const cJSON *outcome)
{
    return JSON_AT(outcome, "errors") ? JSON_AT(outcome, "errors")->valueint : INT_MAX;
}

void results_note_edit(Results *results, const char *file)
{
    if (file != results->edited)
        results->settled_errors = errors_in(results->outcome);
    results->edited = file;
    results->has_edits = true;
    results->is_settled = false;
}

cJSON *results_focus(const Results *results)
{
    if (!results->has_edits || !JSON_AT(results->outcome, "findings"))
        return NULL;
    const cJSON *hosts = JSON_AT(results->outcome, "hosts", results->edited);
    cJSON *files = hosts ? cJSON_Duplicate(hosts, true) : cJSON_CreateArray();
    cJSON_AddItemToArray(files, cJSON_CreateString(results->edited));
    return files;
}

static bool is_new(const Results *results, const cJSON *outcome, const char *key)
{
    return JSON_AT(outcome, key) &&
           !cJSON_Compare(JSON_AT(outcome, key), JSON_AT(results->outcome, key), true);
}

static void keep_known(cJSON *findings, const cJSON *known)
{
    for (cJSON *list = findings->child; list; list = list->next) {
        for (cJSON *diagnostic = list->child, *next; diagnostic; diagnostic = next) {
            next = diagnostic->next;
            if (!has_alike(JSON_AT(known, list->string), diagnostic, "message"))
                cJSON_Delete(cJSON_DetachItemViaPointer(list, diagnostic));
        }
    }
}

// While an edit has left errors that were not there before, the code is half typed, and a new finding may
// well be due to that. It waits until the errors are gone, or the user saves or turns to another file.
static void hold_back(Results *results, cJSON *outcome, uint64_t revision)
{
    results->is_settled |= errors_in(outcome) <= results->settled_errors;
    if (results->is_settled)
        results->settled_errors = errors_in(outcome);
    else if (JSON_AT(outcome, "findings"))
        keep_known(JSON_AT(outcome, "findings"), JSON_AT(results->outcome, "findings"));
    results->revision = revision;
}

// The other files keep their findings until the check ends.
void results_take_first_look(Results *results, cJSON *look, uint64_t revision)
{
    hold_back(results, look, revision);
    cJSON *findings = JSON_AT(results->outcome, "findings");
    for (const cJSON *file = JSON_AT(look, "focus")->child; file; file = file->next) {
        cJSON_DeleteItemFromObjectCaseSensitive(findings, file->valuestring);
        cJSON_AddItemToObject(
            findings, file->valuestring,
            cJSON_DetachItemFromObjectCaseSensitive(JSON_AT(look, "findings"), file->valuestring));
    }
    show_progress(results, "Checking the other files");
}

void results_take(Results *results, cJSON *outcome, uint64_t revision)
{
    Editor *editor = results->editor;
    end_progress(results);
    hold_back(results, outcome, revision);
    results->has_edits = false;
    if (is_new(results, outcome, "summary"))
        editor_tell(editor, "window/logMessage", MESSAGE_INFO, JSON_TEXT(outcome, "summary"));
    if (is_new(results, outcome, "trouble"))
        editor_tell(editor, "window/showMessage", MESSAGE_WARNING, JSON_TEXT(outcome, "trouble"));
    if (is_new(results, outcome, "hints") && results->outcome && editor->refreshes_hints)
        editor_request(editor, "workspace/inlayHint/refresh", NULL);
    cJSON_Delete(results->outcome);
    results->outcome = outcome;
}
