// Reads and writes baselines, and matches findings to their entries by fingerprint.
#include "report/baseline.h"

#include "report/fingerprint.h"
#include "report/json.h"
#include "report/location.h"
#include "report/terminal.h"

#include <string.h>

enum { BASELINE_VERSION = 1 };

struct Baseline {
    char *folder; // paths count from here, so that the checkout may move
    cJSON *document;
};

static const cJSON *entries_of(const cJSON *document)
{
    return cJSON_GetObjectItemCaseSensitive(document, "findings");
}

static const char *text_of(const cJSON *entry, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, key));
}

static bool is_well_formed(const cJSON *document)
{
    const cJSON *entry;
    cJSON_ArrayForEach (entry, entries_of(document))
        if (!text_of(entry, "fingerprint") || !text_of(entry, "severity") || !text_of(entry, "surroundings"))
            return false;
    return cJSON_IsArray(entries_of(document));
}

Baseline *baseline_read(const char *path)
{
    g_autoptr(cJSON) document = json_read(path, NULL);
    if (!document)
        return NULL;
    const cJSON *version = cJSON_GetObjectItemCaseSensitive(document, "version");
    if (cJSON_IsNumber(version) && version->valuedouble != BASELINE_VERSION) {
        complain("%s: this cllint reads baselines of version %d, not %g; --write-baseline makes a new one",
                 path, BASELINE_VERSION, version->valuedouble);
        return NULL;
    }
    if (!cJSON_IsNumber(version) || !is_well_formed(document)) {
        complain("%s is not a baseline; --write-baseline makes one", path);
        return NULL;
    }
    Baseline *baseline = g_new(Baseline, 1);
    *baseline = (Baseline){g_path_get_dirname(path), g_steal_pointer(&document)};
    return baseline;
}

void baseline_free(Baseline *baseline)
{
    g_free(baseline->folder);
    cJSON_Delete(baseline->document);
    g_free(baseline);
}

static bool holds_something_else(const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_file_test(path, G_FILE_TEST_EXISTS);
    return g_file_get_contents(path, &text, NULL, NULL) && *text && !strstr(text, "\"findings\"");
}

bool baseline_write(const char *path, Sources *sources, const GPtrArray *diagnostics)
{
    if (holds_something_else(path)) {
        complain("%s is not a baseline, so it is not replaced by one", path);
        return false;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(cJSON) document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "version", BASELINE_VERSION);
    cJSON *entries = cJSON_AddArrayToObject(document, "findings");
    for (guint i = 0; i < diagnostics->len; i++) {
        const Diagnostic *d = diagnostics->pdata[i];
        g_autofree char *file = path_relative(folder, d->span.file);
        cJSON *entry = json_append_object(entries);
        json_add_text(entry, "file", file);
        json_add_text(entry, "rule", d->rule->id);
        json_add_text(entry, "severity", severity_name(d->severity));
        json_add_text(entry, "message", d->message);
        json_add_text(entry, "fingerprint", fingerprint_of(sources, folder, d).digits);
        json_add_text(entry, "surroundings", surroundings_of(sources, d).digits);
    }
    char *json = cJSON_Print(document);
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    cJSON_free(json);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, text, -1, &error))
        complain("%s", error->message);
    return !error;
}

static void add_to_count(GHashTable *counts, const char *key, int change)
{
    int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, key));
    g_hash_table_insert(counts, (char *)key, GINT_TO_POINTER(count + change));
}

// What was accepted as a warning stays accepted once it is only advice.
static bool take_entry(Arena *arena, GHashTable *counts, const Baseline *baseline, Sources *sources,
                       const Diagnostic *d, bool exactly)
{
    Fingerprint line = fingerprint_of(sources, baseline->folder, d),
                surroundings = surroundings_of(sources, d);
    for (Severity severity = d->severity; severity <= SEVERITY_ERROR; severity++) {
        const char *key = arena_printf(arena, "%s %s", severity_name(severity), line.digits);
        const char *exact = arena_printf(arena, "%s %s", key, surroundings.digits);
        if (GPOINTER_TO_INT(g_hash_table_lookup(counts, exactly ? exact : key)) > 0) {
            add_to_count(counts, key, -1);
            add_to_count(counts, exact, -1);
            return true;
        }
    }
    return d->former_rule &&
           take_entry(arena, counts, baseline, sources,
                      &(Diagnostic){.rule = d->former_rule, .severity = d->severity, .span = d->span},
                      exactly);
}

// An entry for a helper's line excuses all that its callers are blamed for there.
static bool is_excused_in_helper(const Baseline *baseline, Sources *sources, const Diagnostic *d)
{
    if (!d->origin.file)
        return false;
    Fingerprint fingerprint =
        fingerprint_of(sources, baseline->folder, &(Diagnostic){.rule = d->rule, .span = d->origin});
    const cJSON *entry;
    cJSON_ArrayForEach (entry, entries_of(baseline->document))
        if (g_str_equal(text_of(entry, "fingerprint"), fingerprint.digits))
            return true;
    return false;
}

// An entry excuses one finding. Among equal lines, those with unchanged surroundings come first.
unsigned baseline_filter(const Baseline *baseline, Sources *sources, GPtrArray *diagnostics)
{
    Arena arena = {0};
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    const cJSON *entry;
    cJSON_ArrayForEach (entry, entries_of(baseline->document)) {
        const char *key =
            arena_printf(&arena, "%s %s", text_of(entry, "severity"), text_of(entry, "fingerprint"));
        add_to_count(counts, key, 1);
        add_to_count(counts, arena_printf(&arena, "%s %s", key, text_of(entry, "surroundings")), 1);
    }

    unsigned before = diagnostics->len;
    for (int exactly = 1; exactly >= 0; exactly--) {
        guint kept = 0;
        for (guint i = 0; i < diagnostics->len; i++) {
            Diagnostic *d = diagnostics->pdata[i];
            if (!take_entry(&arena, counts, baseline, sources, d, exactly) &&
                !is_excused_in_helper(baseline, sources, d))
                diagnostics->pdata[kept++] = d;
        }
        g_ptr_array_set_size(diagnostics, kept);
    }
    arena_clear(&arena);
    return before - diagnostics->len;
}
