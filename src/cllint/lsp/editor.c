#include "cllint/lsp/editor.h"

#include <unistd.h>

static void free_document(void *data)
{
    Document *document = data;
    g_free(document->uri);
    g_string_free(document->text, TRUE);
    g_free(document);
}

Editor editor_new(const Arguments *arguments)
{
    return (Editor){arguments, channel_new(STDIN_FILENO, STDOUT_FILENO), COLUMNS_UTF16,
                    .documents = g_hash_table_new_full(NULL, NULL, NULL, free_document)};
}

void editor_clear(Editor *editor)
{
    channel_clear(&editor->channel);
    g_hash_table_unref(editor->documents);
}

void editor_read_capabilities(Editor *editor, const cJSON *capabilities)
{
    if (json_lists(JSON_AT(capabilities, "general", "positionEncodings"), "utf-8"))
        editor->unit = COLUMNS_BYTES;
    editor->shows_progress = cJSON_IsTrue(JSON_AT(capabilities, "window", "workDoneProgress"));
    editor->refreshes_hints = cJSON_IsTrue(JSON_AT(capabilities, "workspace", "inlayHint", "refreshSupport"));
    editor->resolves_edits = json_lists(
        JSON_AT(capabilities, "textDocument", "codeAction", "resolveSupport", "properties"), "edit");
}

void editor_request(Editor *editor, const char *method, cJSON *params)
{
    cJSON *message = rpc_notification(method, params);
    cJSON_AddNumberToObject(message, "id", ++editor->requests_sent);
    channel_put(&editor->channel, message);
}

void editor_notify(Editor *editor, const char *method, cJSON *params)
{
    channel_put(&editor->channel, rpc_notification(method, params));
}

void editor_refuse(Editor *editor, const cJSON *id, RpcError code, const char *message)
{
    channel_put(&editor->channel, rpc_error(id, code, message));
}

void editor_tell(Editor *editor, const char *method, MessageType type, const char *text)
{
    cJSON *params = cJSON_CreateObject();
    cJSON_AddNumberToObject(params, "type", type);
    json_add_text(params, "message", text);
    editor_notify(editor, method, params);
}

Document *editor_document(const Editor *editor, const char *file)
{
    return g_hash_table_lookup(editor->documents, file);
}

static void note_change(Editor *editor, Document *document, const cJSON *version)
{
    document->version = cJSON_IsNumber(version) ? version->valueint : document->version + 1;
    document->revision = ++editor->revision;
    document->awaits_findings = true;
}

Document *editor_open(Editor *editor, const cJSON *item)
{
    const char *uri = JSON_TEXT(item, "uri"), *text = JSON_TEXT(item, "text"), *file = path_of_uri(uri);
    if (!file || !text)
        return NULL;
    Document *document = g_new(Document, 1);
    *document = (Document){file, g_strdup(uri), g_string_new(text)};
    note_change(editor, document, JSON_AT(item, "version"));
    g_hash_table_insert(editor->documents, (void *)file, document);
    return document;
}

static void apply_change(GString *text, const cJSON *change, ColumnUnit unit)
{
    Slice old = {text->str, text->len};
    const cJSON *range = JSON_AT(change, "range");
    size_t begin = is_range(range) ? offset_of(old, JSON_AT(range, "start"), unit) : 0;
    size_t end = is_range(range) ? offset_of(old, JSON_AT(range, "end"), unit) : old.length;
    g_string_erase(text, (gssize)begin, (gssize)(MAX(begin, end) - begin));
    g_string_insert(text, (gssize)begin, JSON_TEXT(change, "text"));
}

bool editor_change(Editor *editor, Document *document, const cJSON *params)
{
    const cJSON *changes = JSON_AT(params, "contentChanges");
    if (!cJSON_IsArray(changes))
        return false;
    for (const cJSON *change = changes->child; change; change = change->next) {
        const cJSON *range = JSON_AT(change, "range");
        if (!JSON_TEXT(change, "text") || (range && !cJSON_IsNull(range) && !is_range(range)))
            return false;
    }
    for (const cJSON *change = changes->child; change; change = change->next)
        apply_change(document->text, change, editor->unit);
    note_change(editor, document, JSON_AT(params, "textDocument", "version"));
    return true;
}

char *editor_uri(const Editor *editor, const char *file)
{
    const Document *document = editor_document(editor, file);
    if (document)
        return g_strdup(document->uri);
    g_autofree char *escaped = g_uri_escape_string(file, "/", FALSE);
    return g_strconcat("file://", escaped, NULL);
}

// An item for each document that is open, which has no text where that is the same.
cJSON *editor_changes(const Editor *editor, uint64_t revision)
{
    cJSON *items = cJSON_CreateObject();
    g_autoptr(GList) documents = g_hash_table_get_values(editor->documents);
    for (const GList *each = documents; each; each = each->next) {
        const Document *document = each->data;
        cJSON *item = cJSON_AddObjectToObject(items, document->file);
        cJSON_AddStringToObject(item, "uri", document->uri);
        if (document->revision > revision)
            cJSON_AddStringToObject(item, "text", document->text->str);
    }
    return items;
}

static gboolean was_closed(void *file, void *document G_GNUC_UNUSED, void *items)
{
    return !JSON_AT(items, file);
}

void editor_catch_up(Editor *editor, const cJSON *changes)
{
    g_hash_table_foreach_remove(editor->documents, was_closed, (void *)changes);
    for (const cJSON *item = changes->child; item; item = item->next)
        editor_open(editor, item);
}
