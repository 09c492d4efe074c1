// An entry is four lists: a path and, where it was parsed as a kernel, the flags, the files read and those
// missing. In the cache an empty list ends the entries, and the result follows it.
#include "project/cache/dependency_log.h"

#include "base/hash.h"
#include "project/cache/digest.h"
#include "project/state.h"
#include "project/workers/message.h"

struct Journal {
    Disk *disk;
    Cache *cache; // NULL where it is off, or the result is not to be kept
    CacheKey key;
    uint64_t premises;
    GByteArray *entries;
    GHashTable *paths; // among the entries
};

Journal *journal_new(const Project *project, uint64_t subject, uint64_t premises)
{
    const ProjectState *state = project->state;
    for (uint32_t i = 0; i < project->switches.count; i++)
        subject = hash_text(subject, project->switches.items[i]);
    Journal journal = {state->disk,
                       state->is_unsure ? NULL : state->cache,
                       {state->surroundings, subject},
                       premises,
                       g_byte_array_new(),
                       g_hash_table_new(NULL, NULL)};
    return g_memdup2(&journal, sizeof journal);
}

void journal_free(Journal *journal)
{
    g_byte_array_unref(journal->entries);
    g_hash_table_unref(journal->paths);
    g_free(journal);
}

void journal_spoil(Journal *journal)
{
    journal->cache = NULL;
}

void journal_observe(Journal *journal, const char *path)
{
    if (!journal->cache || !g_hash_table_add(journal->paths, (void *)g_intern_string(path)))
        return;
    message_put_list(journal->entries, &path, 1);
    for (int list = 0; list < 3; list++)
        message_put_list(journal->entries, NULL, 0);
    if (!disk_is_settled(journal->disk, path))
        journal_spoil(journal);
}

void journal_observe_kernel(Journal *journal, const char *file, const char *const *flags, Slice inputs)
{
    message_put_list(journal->entries, &file, 1);
    message_put_list(journal->entries, flags, g_strv_length((char **)flags));
    g_byte_array_append(journal->entries, (const uint8_t *)inputs.text, inputs.length);
}

void journal_adopt(Journal *journal, const Journal *part)
{
    g_byte_array_append(journal->entries, part->entries->data, part->entries->len);
    if (!part->cache)
        journal_spoil(journal);
}

// Leaves the reader after the list that ends the entries.
static uint64_t digest_entries(const Journal *journal, MessageReader *reader)
{
    uint64_t digest = hash_number(journal->premises, disk_fingerprint(journal->disk, "/proc/self/exe"));
    for (;;) {
        g_autoptr(GPtrArray) path = message_get_list(reader);
        if (path->len == 0)
            return digest;
        g_autoptr(GPtrArray) flags = message_get_list(reader);
        g_autoptr(GPtrArray) read = message_get_list(reader);
        g_autoptr(GPtrArray) missing = message_get_list(reader);
        ParseRequest request = {path->pdata[0], LANGUAGE_OPENCL, (const char *const *)flags->pdata};
        digest = hash_number(digest, read->len ? digest_of(journal->disk, &request, read, missing)
                                               : disk_fingerprint(journal->disk, request.file));
    }
}

void journal_keep(const Journal *journal, GBytes *result)
{
    if (!journal->cache)
        return;
    GByteArray *entry =
        g_byte_array_append(g_byte_array_new(), journal->entries->data, journal->entries->len);
    message_put_list(entry, NULL, 0);
    g_byte_array_append(entry, g_bytes_get_data(result, NULL), g_bytes_get_size(result));
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(entry);
    MessageReader reader = message_reader(bytes);
    cache_put(journal->cache, journal->key, digest_entries(journal, &reader), bytes);
}

GBytes *journal_recall(Journal *journal)
{
    uint64_t digest;
    g_autoptr(GBytes) bytes = journal->cache ? cache_get(journal->cache, journal->key, &digest) : NULL;
    if (!bytes)
        return NULL;
    MessageReader reader = message_reader(bytes);
    const uint8_t *entries = reader.next;
    if (digest != digest_entries(journal, &reader))
        return NULL;
    g_byte_array_append(journal->entries, entries, reader.next - entries - EMPTY_LIST_LENGTH);
    return g_bytes_new_from_bytes(bytes, reader.next - entries, reader.end - reader.next);
}
