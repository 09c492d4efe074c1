// Hashes the code of a finding. Baselines store these hashes, so their input must not change.
#include "report/fingerprint.h"

#include "report/location.h"

#include <inttypes.h>
#include <xxhash.h>

enum { SURROUNDING_LINES = 3 };

// Without white space, and without a comment that follows the code.
static void append_code(GString *text, Slice line)
{
    bool has_code = false;
    for (const char *at = line.text; at < line.text + line.length; at++) {
        if (has_code && at[0] == '/' && at[1] == '/')
            break;
        if (!g_ascii_isspace(*at)) {
            g_string_append_c(text, *at);
            has_code = true;
        }
    }
}

static Fingerprint hash(const GString *text)
{
    Fingerprint fingerprint;
    g_snprintf(fingerprint.digits, sizeof fingerprint.digits, "%016" PRIx64,
               XXH3_64bits(text->str, text->len));
    return fingerprint;
}

static uint32_t line_of(Sources *sources, const Diagnostic *d)
{
    return text_range_of(sources, d->span, COLUMNS_BYTES).begin.line;
}

Fingerprint fingerprint_of(Sources *sources, const char *folder, const Diagnostic *d)
{
    g_autofree char *path = path_relative(folder, d->span.file);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s\n%s\n", d->rule->id, path);
    append_code(text, source_line(sources, d->span.file, line_of(sources, d)));
    return hash(text);
}

Fingerprint surroundings_of(Sources *sources, const Diagnostic *d)
{
    g_autoptr(GString) text = g_string_new(NULL);
    uint32_t line = line_of(sources, d);
    for (uint32_t i = line - MIN(line, SURROUNDING_LINES); i <= line + SURROUNDING_LINES; i++)
        append_code(text, source_line(sources, d->span.file, i));
    return hash(text);
}

GStrv unique_fingerprints(Sources *sources, const char *folder, const GPtrArray *diagnostics)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GStrv unique = g_new0(char *, diagnostics->len + 1);
    for (guint i = 0; i < diagnostics->len; i++) {
        Fingerprint shared = fingerprint_of(sources, folder, diagnostics->pdata[i]);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, shared.digits)) + 1;
        g_hash_table_insert(counts, g_strdup(shared.digits), GUINT_TO_POINTER(count));
        unique[i] = g_strdup_printf("%s:%u", shared.digits, count);
    }
    return unique;
}
