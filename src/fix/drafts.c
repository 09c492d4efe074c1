// Applies edits to drafts, and remembers where each byte came from.
#include "fix/drafts.h"

#include "report/lines.h"

#include <string.h>

static void clear_draft(void *data)
{
    Draft *draft = data;
    g_bytes_unref(draft->original);
    g_string_free(draft->text, TRUE);
    g_array_unref(draft->origins);
}

static void release_draft(void *draft)
{
    g_rc_box_release_full(draft, clear_draft);
}

GPtrArray *drafts_new(void)
{
    return g_ptr_array_new_with_free_func(release_draft);
}

static void keep_bytes(Draft *draft, const Draft *earlier, Slice text, uint32_t begin, uint32_t end)
{
    g_string_append_len(draft->text, text.text + begin, end - begin);
    for (uint32_t offset = begin; offset < end; offset++)
        g_array_append_vals(draft->origins,
                            earlier ? &g_array_index(earlier->origins, uint32_t, offset) : &offset, 1);
}

static void add_bytes(Draft *draft, const char *text)
{
    const uint32_t origin = NEW_BYTE;
    g_string_append(draft->text, text);
    while (draft->origins->len < draft->text->len)
        g_array_append_val(draft->origins, origin);
}

// `earlier` is NULL for a file that had no draft.
static Draft *edit_file(const Draft *earlier, Sources *sources, const Edit *edits, uint32_t count)
{
    Slice text = source_file(sources, edits->span.file);
    bool has_bare_returns = source_has_bare_returns(sources, edits->span.file);
    char *as_saved = g_memdup2(text.text, text.length + 1);
    g_autoptr(GBytes) bytes =
        g_bytes_new_take(has_bare_returns ? g_strdelimit(as_saved, "\n", '\r') : as_saved, text.length);
    Draft *draft = g_rc_box_new(Draft);
    *draft = (Draft){edits->span.file, g_bytes_ref(earlier ? earlier->original : bytes), g_string_new(NULL),
                     g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    uint32_t copied = 0;
    for (const Edit *edit = edits; edit < edits + count; edit++) {
        keep_bytes(draft, earlier, text, copied, edit->span.begin);
        add_bytes(draft, edit->text);
        copied = edit->span.end;
    }
    keep_bytes(draft, earlier, text, copied, text.length);
    if (has_bare_returns)
        g_strdelimit(draft->text->str, "\n", '\r');
    return draft;
}

GPtrArray *drafts_edit(const GPtrArray *drafts, Sources *sources, Edit *edits, uint32_t count)
{
    edits_sort(edits, count);
    GPtrArray *edited = drafts_new();
    guint next = 0;
    Draft *const *old = (Draft *const *)drafts->pdata;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const char *file = edits[first].span.file;
        while (end < count && edits[end].span.file == file)
            end++;
        while (next < drafts->len && strcmp(old[next]->file, file) < 0)
            g_ptr_array_add(edited, g_rc_box_acquire(old[next++]));
        const Draft *earlier = next < drafts->len && old[next]->file == file ? old[next++] : NULL;
        g_ptr_array_add(edited, edit_file(earlier, sources, edits + first, end - first));
    }
    while (next < drafts->len)
        g_ptr_array_add(edited, g_rc_box_acquire(old[next++]));
    return edited;
}

Overlays drafts_overlays(Arena *arena, const GPtrArray *drafts)
{
    Overlays overlays = {0};
    for (guint i = 0; i < drafts->len; i++) {
        const Draft *draft = drafts->pdata[i];
        LIST_PUSH(arena, &overlays, (Overlay){draft->file, {draft->text->str, draft->text->len}});
    }
    return overlays;
}
