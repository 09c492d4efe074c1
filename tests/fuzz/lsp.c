// An editor's messages: their framing, in reads of any size, and what they do to the open documents.
#include "cllint/lsp/editor.h"
#include "fuzz.h"

static void obey(Editor *editor, const cJSON *message)
{
    const cJSON *params = JSON_AT(message, "params"), *position = JSON_AT(params, "position");
    editor_read_capabilities(editor, JSON_AT(params, "capabilities"));
    editor_open(editor, JSON_AT(params, "textDocument"));
    Document *document = editor_document(editor, path_of_uri(JSON_TEXT(params, "textDocument", "uri")));
    if (!document)
        return;
    editor_change(editor, document, params);
    Slice text = {document->text->str, document->text->len};
    g_assert(strlen(text.text) == text.length);
    g_assert(!is_position(position) || offset_of(text, position, editor->unit) <= text.length);
}

// An analyser must come to hold the same texts.
static void check_copy(const Editor *editor)
{
    Editor copy = editor_new(NULL);
    channel_put(&copy.channel, editor_changes(editor, 0));
    g_string_assign(copy.channel.inbox, copy.channel.outbox->str);
    cJSON *changes = NULL;
    g_assert(channel_take(&copy.channel, &changes) && changes);
    editor_catch_up(&copy, changes);
    g_autoptr(GList) documents = g_hash_table_get_values(editor->documents);
    for (const GList *each = documents; each; each = each->next) {
        const Document *document = each->data;
        g_assert(g_string_equal(document->text, editor_document(&copy, document->file)->text));
    }
    cJSON_Delete(changes);
    editor_clear(&copy);
}

static void feed(Editor *editor, const char *bytes, size_t length)
{
    size_t read_size = 1 + length % 97;
    for (size_t at = 0; at < length; at += read_size) {
        g_string_append_len(editor->channel.inbox, bytes + at, (gssize)MIN(read_size, length - at));
        for (cJSON *message; channel_take(&editor->channel, &message); cJSON_Delete(message))
            obey(editor, message);
        g_assert(editor->channel.taken <= editor->channel.inbox->len);
    }
}

// A line that begins with a brace gets a right header, which a fuzzer would seldom keep right.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    Editor editor = editor_new(NULL);
    for (const char *at = (const char *)bytes, *end = at + length, *next; at < end; at = next) {
        next = memchr(at, '\n', end - at);
        next = next ? next + 1 : end;
        g_autofree char *header = g_strdup_printf("Content-Length: %td\r\n\r\n", next - at);
        if (*at == '{')
            feed(&editor, header, strlen(header));
        feed(&editor, at, next - at);
    }
    check_copy(&editor);
    editor_clear(&editor);
    return 0;
}
