// An entry is one file that begins with a checksum, so a torn or damaged one is simply a miss, and no lock or
// rename is needed. Entries are spread over shelves with a bound each, so that tidying up reads few of them.
#include "project/cache/cache.h"

#include "base/hash.h"
#include "project/discover/paths.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SHELVES = 16, SHELF_BYTES = 16 << 20, HEADER_FOLDER_BYTES = 512 << 20 };

typedef struct {
    uint64_t checksum, digest;
} EntryHead;

struct Cache {
    const char *folder, *header_folder;
    atomic_uint grown_shelves; // a bit for each
};

typedef struct {
    const char *path;
    int64_t size, used;
} Stored;

Cache *cache_new(const char *folder)
{
    Cache *cache = g_new0(Cache, 1);
    // Always a folder of our own, since files in it get deleted.
    cache->folder =
        path_in(folder ? path_in(NULL, folder) : path_in(g_get_user_cache_dir(), "cllint"), "parsed-1");
    cache->header_folder = path_in(cache->folder, "headers");
    return cache;
}

const char *cache_header_folder(const Cache *cache)
{
    return cache->header_folder;
}

static char *shelf_path(const Cache *cache, unsigned shelf)
{
    return g_strdup_printf("%s/%x", cache->folder, shelf);
}

static char *entry_path(const Cache *cache, CacheKey key)
{
    g_autofree char *shelf = shelf_path(cache, key.low % SHELVES);
    return g_strdup_printf("%s/%016" PRIx64 "%016" PRIx64, shelf, key.high, key.low);
}

static uint64_t checksum(CacheKey key, uint64_t digest, const void *bytes, size_t length)
{
    return hash_bytes(key.low ^ digest, bytes, length);
}

GBytes *cache_get(Cache *cache, CacheKey key, uint64_t *digest)
{
    g_autofree char *path = entry_path(cache, key);
    char *content;
    size_t length;
    if (!g_file_get_contents(path, &content, &length, NULL))
        return NULL;
    g_autoptr(GBytes) entry = g_bytes_new_take(content, length);
    EntryHead head;
    if (length <= sizeof head)
        return NULL;
    memcpy(&head, content, sizeof head);
    length -= sizeof head;
    *digest = head.digest;
    return head.checksum == checksum(key, head.digest, content + sizeof head, length)
               ? g_bytes_new_from_bytes(entry, sizeof head, length)
               : NULL;
}

static void write_file(const char *path, const void *bytes, gssize length)
{
    g_file_set_contents_full(path, bytes, length, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

void cache_put(Cache *cache, CacheKey key, uint64_t digest, GBytes *bytes)
{
    size_t length;
    const void *content = g_bytes_get_data(bytes, &length);
    EntryHead head = {checksum(key, digest, content, length), digest};
    g_autoptr(GByteArray) entry = g_byte_array_sized_new(sizeof head + length);
    g_byte_array_append(entry, (const uint8_t *)&head, sizeof head);
    g_byte_array_append(entry, content, length);

    g_autofree char *shelf = shelf_path(cache, key.low % SHELVES);
    g_autofree char *path = entry_path(cache, key);
    g_mkdir_with_parents(shelf, 0700);
    write_file(path, entry->data, entry->len);
    cache->grown_shelves |= 1u << key.low % SHELVES;
}

static int latest_first(const void *a, const void *b)
{
    int64_t left = ((const Stored *)a)->used, right = ((const Stored *)b)->used;
    return (left < right) - (left > right);
}

static void trim(const char *folder, int64_t bytes_allowed)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(Stored));
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        const char *path = path_in(folder, name);
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        Stored file = {path, MAX(status.st_size, status.st_blksize), MAX(status.st_atime, status.st_mtime)};
        g_array_append_val(files, file);
    }
    g_array_sort(files, latest_first);
    for (unsigned index = 0; index < files->len; index++) {
        const Stored *file = &g_array_index(files, Stored, index);
        if ((bytes_allowed -= file->size) < 0)
            unlink(file->path);
    }
}

// Tells git, backup tools and our own search for sources to pass the folder by.
static void mark_as_cache(const Cache *cache)
{
    const char *tag = path_in(cache->folder, "CACHEDIR.TAG");
    if (g_file_test(tag, G_FILE_TEST_EXISTS))
        return;
    write_file(path_in(cache->folder, ".gitignore"), "*\n", -1);
    write_file(tag, "Signature: 8a477f597d28d172789f06886806bc55\n", -1);
}

void cache_free(Cache *cache)
{
    for (unsigned shelf = 0; shelf < SHELVES; shelf++) {
        g_autofree char *path = shelf_path(cache, shelf);
        if (cache->grown_shelves & 1u << shelf)
            trim(path, SHELF_BYTES);
    }
    if (cache->grown_shelves) {
        trim(cache->header_folder, HEADER_FOLDER_BYTES);
        mark_as_cache(cache);
    }
    g_free(cache);
}
