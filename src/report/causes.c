// Two findings have one cause where they say the same thing, and either point to the same other places or
// come from the body of one macro.
#include "report/causes.h"

static void append_span(GString *key, Span span)
{
    g_string_append_printf(key, "\n%p %u %u %u", (const void *)span.file, span.begin, span.end, span.line);
}

static void append_macro_name(GString *key, Sources *sources, Span use)
{
    Slice text = source_slice(sources, use);
    for (size_t i = 0; i < text.length && (g_ascii_isalnum(text.text[i]) || text.text[i] == '_'); i++)
        g_string_append_c(key, text.text[i]);
}

// NULL for a finding that stands alone. One with a fix of its own would lose that.
static char *cause_of(Sources *sources, const Diagnostic *d)
{
    if (d->stands_alone)
        return NULL;
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%s %d %d %s\n", d->rule->id, d->severity, d->fails, d->gist ? d->gist : d->message);
    size_t bare = key->len;
    for (uint32_t i = 0; i < d->notes.count; i++)
        if (d->notes.items[i].span.file && d->notes.items[i].role == NOTE_PLAIN)
            append_span(key, d->notes.items[i].span);
    if (key->len == bare && d->span.in_macro)
        append_macro_name(key, sources, d->span);
    for (uint32_t f = 0; f < d->fixes.count && key->len > bare; f++)
        for (uint32_t e = 0; e < d->fixes.items[f]->edits.count; e++)
            append_span(key, d->fixes.items[f]->edits.items[e].span);
    return g_string_free(key, key->len == bare);
}

GPtrArray *merge_repeats(Sources *sources, const GPtrArray *diagnostics)
{
    GPtrArray *merged = g_ptr_array_new();
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < diagnostics->len; i++) {
        Diagnostic *d = diagnostics->pdata[i];
        char *cause = cause_of(sources, d);
        Diagnostic *first = cause ? g_hash_table_lookup(firsts, cause) : NULL;
        if (cause)
            g_hash_table_insert(firsts, cause, first ? first : d);
        if (!first) {
            g_ptr_array_add(merged, d);
            continue;
        }
        bool is_same = g_str_equal(d->message, first->message);
        add_note(first, (Note){d->span, is_same ? "the same again here" : d->message, NOTE_REPEAT});
        first->count = MAX(first->count, 1) + MAX(d->count, 1);
    }
    return merged;
}
