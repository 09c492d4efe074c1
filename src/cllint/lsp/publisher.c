#include "cllint/lsp/publisher.h"

struct Publisher {
    Editor *editor;
    GHashTable *shown; // by file, its array of diagnostics
};

static GHashTable *new_table(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)cJSON_Delete);
}

Publisher *publisher_new(Editor *editor)
{
    return g_memdup2(&(Publisher){editor, new_table()}, sizeof(Publisher));
}

void publisher_free(Publisher *publisher)
{
    g_hash_table_unref(publisher->shown);
    g_free(publisher);
}

static cJSON *diagnostics_of(GHashTable *table, const char *file)
{
    cJSON *diagnostics = g_hash_table_lookup(table, file);
    if (!diagnostics)
        g_hash_table_insert(table, (void *)file, diagnostics = cJSON_CreateArray());
    return diagnostics;
}

static void add_outcome(GHashTable *table, const cJSON *outcome)
{
    const cJSON *files = JSON_AT(outcome, "findings");
    for (const cJSON *list = files ? files->child : NULL; list; list = list->next) {
        cJSON *all = diagnostics_of(table, g_intern_string(list->string));
        // Two workspaces may read one file.
        bool is_shared = all->child;
        for (const cJSON *diagnostic = list->child; diagnostic; diagnostic = diagnostic->next)
            if (!is_shared || !has_alike(all, diagnostic, "range"))
                cJSON_AddItemToArray(all, cJSON_Duplicate(diagnostic, true));
    }
}

static void send(Publisher *publisher, const char *file, const cJSON *diagnostics)
{
    Document *document = editor_document(publisher->editor, file);
    g_autofree char *uri = editor_uri(publisher->editor, file);
    cJSON *params = cJSON_CreateObject();
    cJSON_AddStringToObject(params, "uri", uri);
    if (document) {
        cJSON_AddNumberToObject(params, "version", document->version);
        document->awaits_findings = false;
    }
    cJSON_AddItemReferenceToObject(params, "diagnostics", (cJSON *)diagnostics);
    editor_notify(publisher->editor, "textDocument/publishDiagnostics", params);
}

// The workspace that holds a changed document has yet to check it.
static bool is_pending(const GPtrArray *workspaces, const Document *document)
{
    for (guint i = 0; i < workspaces->len; i++) {
        const Workspace *workspace = workspaces->pdata[i];
        if (workspace_depth(workspace, document->file) && workspace->results.revision < document->revision)
            return true;
    }
    return false;
}

void publish(Publisher *publisher, const GPtrArray *workspaces)
{
    g_autoptr(GHashTable) fresh = new_table();
    for (guint i = 0; i < workspaces->len; i++)
        add_outcome(fresh, ((const Workspace *)workspaces->pdata[i])->results.outcome);
    g_autoptr(GList) files = g_list_concat(g_hash_table_get_keys(publisher->shown),
                                           g_hash_table_get_keys(publisher->editor->documents));
    for (const GList *file = files; file; file = file->next)
        diagnostics_of(fresh, file->data);

    // The documents that were edited come last, so that their findings mark the end.
    g_autoptr(GList) all = g_hash_table_get_keys(fresh);
    for (int round = 0; round < 2; round++) {
        for (const GList *file = all; file; file = file->next) {
            const Document *document = editor_document(publisher->editor, file->data);
            bool is_edited = document && document->awaits_findings;
            cJSON *diagnostics = g_hash_table_lookup(fresh, file->data);
            if (round != is_edited || (is_edited && is_pending(workspaces, document)) ||
                (!is_edited &&
                 cJSON_Compare(diagnostics, diagnostics_of(publisher->shown, file->data), true)))
                continue;
            send(publisher, file->data, diagnostics);
            g_hash_table_steal(fresh, file->data);
            g_hash_table_insert(publisher->shown, file->data, diagnostics);
        }
    }
}
