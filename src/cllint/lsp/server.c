// The server itself only keeps the documents and passes messages on. All that takes time is done by the
// workspaces' analysers, which are other processes, so this one thread is always ready for the next edit.
#include "cllint/lsp/server.h"

#include "cllint/lsp/features.h"
#include "cllint/lsp/publisher.h"
#include "project/discover/paths.h"

#include <errno.h>

typedef enum { STAGE_NEW, STAGE_RUNNING, STAGE_SHUT_DOWN } Stage;

typedef struct {
    Editor editor;
    Stage stage;
    bool has_exited;
    GPtrArray *workspaces; // the first is for the files that are in no other
    Publisher *publisher;
    GArray *polls;
} Server;

static const char capabilities[] =
    "{\"textDocumentSync\": {\"openClose\": true, \"change\": 2, \"save\": true},"
    " \"hoverProvider\": true, \"definitionProvider\": true, \"referencesProvider\": true,"
    " \"inlayHintProvider\": true, \"completionProvider\": {\"triggerCharacters\": [\"\\\"\"]},"
    " \"codeActionProvider\": {\"codeActionKinds\": [\"quickfix\", \"" FIX_ALL_KIND
    "\"], \"resolveProvider\": true},"
    " \"workspace\": {\"workspaceFolders\": {\"supported\": true, \"changeNotifications\": true}}}";

static Workspace *workspace_at(const Server *server, guint index)
{
    return server->workspaces->pdata[index];
}

// The innermost that holds the file.
static Workspace *workspace_of(const Server *server, const char *file)
{
    Workspace *found = workspace_at(server, 0);
    for (guint i = 1; i < server->workspaces->len; i++)
        if (workspace_depth(workspace_at(server, i), file) > workspace_depth(found, file))
            found = workspace_at(server, i);
    return found;
}

static void list_outside_files(Server *server)
{
    g_autoptr(GList) files =
        g_list_sort(g_hash_table_get_keys(server->editor.documents), (GCompareFunc)strcmp);
    g_autoptr(GStrvBuilder) outside = g_strv_builder_new();
    for (const GList *each = files; each; each = each->next) {
        FileKind kind = path_kind(each->data);
        if ((kind_is_source(kind) || kind_is_header(kind) || kind == FILE_KERNEL) &&
            !path_is_system(each->data) && workspace_of(server, each->data) == workspace_at(server, 0))
            g_strv_builder_add(outside, each->data);
    }
    workspace_set_paths(workspace_at(server, 0), g_strv_builder_end(outside));
}

// `file` is NULL where the change is to none in particular.
static void note_change(Server *server, const char *file, ChangeKind kind)
{
    const Workspace *owner = file ? workspace_of(server, file) : NULL;
    for (guint i = 0; i < server->workspaces->len; i++)
        workspace_note_change(workspace_at(server, i), file,
                              workspace_at(server, i) == owner ? kind : CHANGE_ELSEWHERE);
}

static void add_folder(Server *server, const char *folder)
{
    if (folder)
        g_ptr_array_add(server->workspaces,
                        workspace_new(&server->editor, folder, g_strdupv((char *[]){(char *)folder, NULL})));
}

static void add_folders(Server *server, const cJSON *folders)
{
    for (const cJSON *folder = folders ? folders->child : NULL; folder; folder = folder->next)
        add_folder(server, path_of_uri(JSON_TEXT(folder, "uri")));
}

static cJSON *initialize(Server *server, const cJSON *params)
{
    Editor *editor = &server->editor;
    editor_read_capabilities(editor, JSON_AT(params, "capabilities"));
    if (editor->arguments->paths)
        g_ptr_array_add(server->workspaces, workspace_new(editor, NULL, g_strdupv(editor->arguments->paths)));
    else if (cJSON_GetArraySize(JSON_AT(params, "workspaceFolders")) > 0)
        add_folders(server, JSON_AT(params, "workspaceFolders"));
    else
        add_folder(server, path_of_uri(JSON_TEXT(params, "rootUri")));
    server->stage = STAGE_RUNNING;

    cJSON *result =
        cJSON_Parse("{\"serverInfo\": {\"name\": \"cllint\", \"version\": \"" CLLINT_VERSION "\"}}");
    cJSON_AddItemToObject(result, "capabilities", cJSON_Parse(capabilities));
    cJSON_AddStringToObject(JSON_AT(result, "capabilities"), "positionEncoding",
                            editor->unit == COLUMNS_BYTES ? "utf-8" : "utf-16");
    return result;
}

static void shut_down(Server *server)
{
    g_ptr_array_set_size(server->workspaces, 0);
    server->stage = STAGE_SHUT_DOWN;
}

static void on_request(Server *server, const cJSON *id, const char *method, const cJSON *message)
{
    Editor *editor = &server->editor;
    const Feature *feature = feature_find(method);
    const cJSON *params = JSON_AT(message, "params");
    bool initializes = g_str_equal(method, "initialize");
    if (server->stage == STAGE_NEW && !initializes) {
        editor_refuse(editor, id, RPC_NOT_INITIALIZED, "the first request must be 'initialize'");
    } else if (server->stage == STAGE_SHUT_DOWN) {
        editor_refuse(editor, id, RPC_INVALID_REQUEST, "the server was shut down");
    } else if (initializes && server->stage != STAGE_NEW) {
        editor_refuse(editor, id, RPC_INVALID_REQUEST, "the server was initialized before");
    } else if (initializes) {
        channel_put(&editor->channel, rpc_result(id, initialize(server, params)));
    } else if (g_str_equal(method, "shutdown")) {
        shut_down(server);
        channel_put(&editor->channel, rpc_result(id, NULL));
    } else if (!feature) {
        editor_refuse(editor, id, RPC_METHOD_NOT_FOUND, "cllint has no such method");
    } else if (!feature_accepts(feature, params)) {
        editor_refuse(editor, id, RPC_INVALID_PARAMS, "the document, the position or the range is missing");
    } else if (!request_file(params)) {
        channel_put(&editor->channel, rpc_result(id, feature_answer(&(View){editor}, message)));
    } else {
        workspace_ask(workspace_of(server, request_file(params)), cJSON_Duplicate(message, true));
    }
}

static void on_open(Server *server, const cJSON *params)
{
    const Document *document = editor_open(&server->editor, JSON_AT(params, "textDocument"));
    if (!document)
        return;
    list_outside_files(server);
    note_change(server, document->file, CHANGE_OPEN);
}

static void on_change(Server *server, const cJSON *params)
{
    Document *document = editor_document(&server->editor, request_file(params));
    if (document && editor_change(&server->editor, document, params))
        note_change(server, document->file, CHANGE_EDIT);
    else if (document)
        editor_tell(&server->editor, "window/logMessage", MESSAGE_ERROR, "a malformed didChange was ignored");
}

static void on_save(Server *server, const cJSON *params)
{
    note_change(server, request_file(params), CHANGE_OPEN);
}

static void on_close(Server *server, const cJSON *params)
{
    const char *file = request_file(params);
    if (!g_hash_table_remove(server->editor.documents, file))
        return;
    note_change(server, file, CHANGE_OPEN);
    list_outside_files(server);
}

static void on_disk_change(Server *server, const cJSON *params G_GNUC_UNUSED)
{
    note_change(server, NULL, CHANGE_ELSEWHERE);
}

static void on_folders(Server *server, const cJSON *params)
{
    const cJSON *removed = JSON_AT(params, "event", "removed");
    for (const cJSON *folder = removed ? removed->child : NULL; folder; folder = folder->next)
        for (guint i = server->workspaces->len; --i > 0;)
            if (workspace_at(server, i)->folder == path_of_uri(JSON_TEXT(folder, "uri")))
                g_ptr_array_remove_index(server->workspaces, i);
    if (!server->editor.arguments->paths)
        add_folders(server, JSON_AT(params, "event", "added"));
    list_outside_files(server);
    publish(server->publisher, server->workspaces);
}

static void on_cancel(Server *server, const cJSON *params)
{
    for (guint i = 0; i < server->workspaces->len; i++)
        workspace_cancel(workspace_at(server, i), JSON_AT(params, "id"));
}

static void on_notification(Server *server, const char *method, const cJSON *params)
{
    static const struct {
        const char *method;
        void (*handle)(Server *server, const cJSON *params);
    } handlers[] = {
        {"textDocument/didOpen", on_open},
        {"textDocument/didChange", on_change},
        {"textDocument/didSave", on_save},
        {"textDocument/didClose", on_close},
        {"workspace/didChangeWatchedFiles", on_disk_change},
        {"workspace/didChangeWorkspaceFolders", on_folders},
        {"$/cancelRequest", on_cancel},
    };
    server->has_exited = g_str_equal(method, "exit");
    for (size_t i = 0; i < G_N_ELEMENTS(handlers) && server->stage == STAGE_RUNNING; i++)
        if (g_str_equal(method, handlers[i].method))
            handlers[i].handle(server, params);
}

static void on_message(Server *server, const cJSON *message)
{
    const cJSON *id = JSON_AT(message, "id");
    const char *method = JSON_TEXT(message, "method");
    bool has_id = cJSON_IsNumber(id) || cJSON_IsString(id);
    if (!message)
        editor_refuse(&server->editor, NULL, RPC_PARSE_ERROR,
                      "this is not JSON behind a Content-Length header");
    else if (method && has_id)
        on_request(server, id, method, message);
    else if (method && !id)
        on_notification(server, method, JSON_AT(message, "params"));
    else if (!JSON_AT(message, "result") && !JSON_AT(message, "error"))
        editor_refuse(&server->editor, has_id ? id : NULL, RPC_INVALID_REQUEST,
                      "this is no request, notification or response");
}

static void read_messages(Server *server)
{
    server->has_exited = !channel_read(&server->editor.channel);
    for (cJSON *message; !server->has_exited && channel_take(&server->editor.channel, &message);) {
        on_message(server, message);
        cJSON_Delete(message);
    }
}

enum { POLL_INPUT, POLL_OUTPUT, POLL_WORKSPACES };

static void poll_once(Server *server)
{
    Channel *channel = &server->editor.channel;
    guint count = server->workspaces->len;
    struct pollfd *polls =
        (struct pollfd *)g_array_set_size(server->polls, POLL_WORKSPACES + count * WORKSPACE_POLLS)->data;
    int timeout = -1;
    for (guint i = 0; i < count; i++) {
        // An editor that reads nothing gets no more to read.
        int wait = channel_has_output(channel) ? -1 : workspace_advance(workspace_at(server, i));
        timeout = timeout < 0 || (wait >= 0 && wait < timeout) ? wait : timeout;
        workspace_polls(workspace_at(server, i), &polls[POLL_WORKSPACES + i * WORKSPACE_POLLS]);
    }
    polls[POLL_INPUT] = (struct pollfd){channel->input, POLLIN};
    polls[POLL_OUTPUT] = (struct pollfd){channel_has_output(channel) ? channel->output : -1, POLLOUT};
    if (poll(polls, server->polls->len, timeout) < 0) {
        server->has_exited = errno != EINTR;
        return;
    }
    for (guint i = 0; i < count; i++)
        if (workspace_listen(workspace_at(server, i), &polls[POLL_WORKSPACES + i * WORKSPACE_POLLS]))
            publish(server->publisher, server->workspaces);
    if (polls[POLL_OUTPUT].revents && !channel_write(channel))
        server->has_exited = true;
    else if (polls[POLL_INPUT].revents)
        read_messages(server);
}

int serve(const Arguments *arguments)
{
    Server server = {editor_new(arguments),
                     .workspaces = g_ptr_array_new_with_free_func((GDestroyNotify)workspace_free)};
    server.polls = g_array_new(false, false, sizeof(struct pollfd));
    server.publisher = publisher_new(&server.editor);
    g_ptr_array_add(server.workspaces, workspace_new(&server.editor, NULL, g_new0(char *, 1)));
    while (!server.has_exited)
        poll_once(&server);
    g_ptr_array_unref(server.workspaces);
    channel_flush(&server.editor.channel);
    g_array_unref(server.polls);
    publisher_free(server.publisher);
    editor_clear(&server.editor);
    return server.stage == STAGE_SHUT_DOWN ? 0 : 1;
}
