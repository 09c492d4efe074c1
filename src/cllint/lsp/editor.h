// The editor as the server knows it: what it can do, and the documents that it has open.
#pragma once

#include "cllint/arguments.h"
#include "cllint/lsp/channel.h"
#include "cllint/lsp/protocol.h"

typedef struct {
    const char *file; // interned
    char *uri;        // as the editor spells it
    GString *text;
    int version;
    uint64_t revision;    // the editor's, when the text last changed
    bool awaits_findings; // none were published for this text
} Document;

typedef struct {
    const Arguments *arguments;
    Channel channel;
    ColumnUnit unit;
    bool shows_progress, refreshes_hints, resolves_edits;
    unsigned requests_sent;
    GHashTable *documents; // by file
    uint64_t revision;     // counts the changes to all of them
} Editor;

// On the standard streams.
Editor editor_new(const Arguments *arguments);
void editor_clear(Editor *editor);
void editor_read_capabilities(Editor *editor, const cJSON *capabilities);

// Nothing waits for the answer.
void editor_request(Editor *editor, const char *method, cJSON *params);
void editor_notify(Editor *editor, const char *method, cJSON *params);
void editor_refuse(Editor *editor, const cJSON *id, RpcError code, const char *message);

typedef enum { MESSAGE_ERROR = 1, MESSAGE_WARNING, MESSAGE_INFO, MESSAGE_LOG } MessageType;
// `method` shows the text, or logs it.
void editor_tell(Editor *editor, const char *method, MessageType type, const char *text);

// NULL where it is not open.
Document *editor_document(const Editor *editor, const char *file);
// `item` is a TextDocumentItem. NULL where it is malformed, or no local file.
Document *editor_open(Editor *editor, const cJSON *item);
// False, and changes nothing, where the parameters of didChange are malformed.
bool editor_change(Editor *editor, Document *document, const cJSON *params);
// The caller frees it.
char *editor_uri(const Editor *editor, const char *file);

// For a copy of the editor in another process: how the documents have changed since a revision.
cJSON *editor_changes(const Editor *editor, uint64_t revision);
void editor_catch_up(Editor *editor, const cJSON *changes);
