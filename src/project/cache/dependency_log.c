// An entry is four lists: a path and, where it was parsed as a kernel, the flags, the files read and those
// missing. In the cache an empty list ends the entries, and the result follows it.
#include "project/cache/dependency_log.h"

#include "base/hash.h"
#include "project/cache/digest.h"
#include "project/state.h"
#include "project/workers/message.h"

struct DependencyLog {
    Disk *disk;
    Cache *cache; // NULL where it is off, or the result is not to be kept
    CacheKey key;
    uint64_t premises;
    GByteArray *entries;
    GHashTable *paths; // among the entries
};

DependencyLog *dependency_log_new(const Project *project, uint64_t subject, uint64_t premises)
{
    const ProjectState *state = project->state;
    for (uint32_t i = 0; i < project->switches.count; i++)
        subject = hash_text(subject, project->switches.items[i]);
    DependencyLog dependencies = {state->disk,
                                  state->is_unsure ? NULL : state->cache,
                                  {state->surroundings, subject},
                                  premises,
                                  g_byte_array_new(),
                                  g_hash_table_new(NULL, NULL)};
    return g_memdup2(&dependencies, sizeof dependencies);
}

void dependency_log_free(DependencyLog *dependencies)
{
    g_byte_array_unref(dependencies->entries);
    g_hash_table_unref(dependencies->paths);
    g_free(dependencies);
}

void dependency_log_spoil(DependencyLog *dependencies)
{
    dependencies->cache = NULL;
}

void dependency_log_observe(DependencyLog *dependencies, const char *path)
{
    if (!dependencies->cache || !g_hash_table_add(dependencies->paths, (void *)g_intern_string(path)))
        return;
    message_put_list(dependencies->entries, &path, 1);
    for (int list = 0; list < 3; list++)
        message_put_list(dependencies->entries, NULL, 0);
    if (!disk_is_settled(dependencies->disk, path))
        dependency_log_spoil(dependencies);
}

void dependency_log_observe_kernel(DependencyLog *dependencies, const char *file, const char *const *flags,
                                   Slice inputs)
{
    message_put_list(dependencies->entries, &file, 1);
    message_put_list(dependencies->entries, flags, g_strv_length((char **)flags));
    g_byte_array_append(dependencies->entries, (const uint8_t *)inputs.text, inputs.length);
}

void dependency_log_adopt(DependencyLog *dependencies, const DependencyLog *part)
{
    g_byte_array_append(dependencies->entries, part->entries->data, part->entries->len);
    if (!part->cache)
        dependency_log_spoil(dependencies);
}

// Leaves the reader after the list that ends the entries.
static uint64_t digest_entries(const DependencyLog *dependencies, MessageReader *reader)
{
    uint64_t digest =
        hash_number(dependencies->premises, disk_fingerprint(dependencies->disk, "/proc/self/exe"));
    for (;;) {
        g_autoptr(GPtrArray) path = message_get_list(reader);
        if (path->len == 0)
            return digest;
        g_autoptr(GPtrArray) flags = message_get_list(reader);
        g_autoptr(GPtrArray) read = message_get_list(reader);
        g_autoptr(GPtrArray) missing = message_get_list(reader);
        ParseRequest request = {path->pdata[0], LANGUAGE_OPENCL, (const char *const *)flags->pdata};
        digest = hash_number(digest, read->len ? digest_of(dependencies->disk, &request, read, missing)
                                               : disk_fingerprint(dependencies->disk, request.file));
    }
}

void dependency_log_keep(const DependencyLog *dependencies, GBytes *result)
{
    if (!dependencies->cache)
        return;
    GByteArray *entry =
        g_byte_array_append(g_byte_array_new(), dependencies->entries->data, dependencies->entries->len);
    message_put_list(entry, NULL, 0);
    g_byte_array_append(entry, g_bytes_get_data(result, NULL), g_bytes_get_size(result));
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(entry);
    MessageReader reader = message_reader(bytes);
    cache_put(dependencies->cache, dependencies->key, digest_entries(dependencies, &reader), bytes);
}

GBytes *dependency_log_recall(DependencyLog *dependencies)
{
    uint64_t digest;
    g_autoptr(GBytes) bytes =
        dependencies->cache ? cache_get(dependencies->cache, dependencies->key, &digest) : NULL;
    if (!bytes)
        return NULL;
    MessageReader reader = message_reader(bytes);
    const uint8_t *entries = reader.next;
    if (digest != digest_entries(dependencies, &reader))
        return NULL;
    g_byte_array_append(dependencies->entries, entries, reader.next - entries - EMPTY_LIST_LENGTH);
    return g_bytes_new_from_bytes(bytes, reader.next - entries, reader.end - reader.next);
}
