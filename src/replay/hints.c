// Lists the driver's hints. Hints at one line that differ only in their addresses and sizes are counted as
// one.
#include "replay/hints.h"

#include "api/hints.h"

#include <string.h>

void hints_begin(Hints *hints, RunSummary *run)
{
    *hints = (Hints){run, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void hints_end(Hints *hints)
{
    g_hash_table_unref(hints->rows);
}

void hints_note_call(Hints *hints, const Call *call, HintSubject subject)
{
    RecentCall *recent = &hints->recent[hints->calls++ % RECENT_CALLS];
    object_pin(subject.buffer);
    object_unpin(recent->subject.buffer);
    *recent = (RecentCall){call->site, call->function, subject};
}

void hints_end_process(Hints *hints)
{
    memset(hints->recent, 0, sizeof hints->recent);
}

static char *key_of(const Site *site, const char *text)
{
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%s:%u:", site->span.file, site->span.line);
    for (; *text; text++)
        if (!g_ascii_isxdigit(*text))
            g_string_append_c(key, *text);
    return g_string_free(key, FALSE);
}

void hints_add(Hints *hints, Buffers *buffers, const TraceHint *hint)
{
    if (hint->calls_ago >= RECENT_CALLS)
        return;
    const RecentCall *call = &hints->recent[(hints->calls - 1 - hint->calls_ago) % RECENT_CALLS];
    g_autofree char *text = g_strndup(hint->text.text, hint->text.length);
    buffers_add_hint(buffers, call->subject, text);

    g_autofree char *key = key_of(call->site, text);
    HintRow *row = g_hash_table_lookup(hints->rows, key);
    if (!row) {
        Arena *arena = &hints->run->arena;
        row = ARENA_NEW(arena, HintRow);
        *row = (HintRow){call->site->span, call->function->name, hint_level_name((int)hint->level),
                         arena_strndup(arena, text, strlen(text))};
        g_hash_table_insert(hints->rows, g_steal_pointer(&key), row);
        LIST_PUSH(arena, &hints->run->hints, row);
    }
    row->count++;
}
