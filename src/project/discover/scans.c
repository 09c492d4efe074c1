// A file is known by its inode, size and times, as it is to git. A record is a Head and then words, each with
// a zero: the problem or nothing, then each include after its opening mark, each tested macro after '-', each
// wrapper after '+', each setter after '=', and each call's offset after '@'.
#include "project/discover/scans.h"

#include "base/hash.h"
#include "project/discover/paths.h"

#include <string.h>

// File systems round their times, so a file that changed this recently may change again and keep them.
enum { COARSEST_TICK_SECONDS = 2 };

typedef struct {
    uint64_t stamp, hash;
    uint32_t length; // of the record, with its padding
    uint32_t facts;  // a bit for each of `fact_offsets`
} Head;

static const size_t fact_offsets[] = {
    offsetof(Scan, mentions_opencl), offsetof(Scan, calls_opencl), offsetof(Scan, holds_kernel),
    offsetof(Scan, is_kernel),       offsetof(Scan, reads_files),  offsetof(Scan, has_main),
    offsetof(Scan, looks_like_cxx),  offsetof(Scan, says_kernel),
};

struct Scans {
    Cache *cache;
    CacheKey key;
    int64_t began;      // seconds
    GBytes *earlier;    // records, or NULL
    GHashTable *stamps; // to the Head of each of those
    GMutex lock;        // for the next two
    GPtrArray *recalled;
    GByteArray *added;
};

static uint64_t stamp_of(const struct stat *status)
{
    uint64_t facts[] = {status->st_dev,         status->st_ino,          status->st_size,
                        status->st_mtim.tv_sec, status->st_mtim.tv_nsec, status->st_ctim.tv_sec,
                        status->st_ctim.tv_nsec};
    return hash_bytes(0, facts, sizeof facts);
}

static CacheKey key_of(char **paths)
{
    struct stat program = {0};
    stat("/proc/self/exe", &program);
    CacheKey key = {.high = stamp_of(&program)};
    for (; paths && *paths; paths++)
        key.low = hash_text(key.low, path_in(NULL, *paths));
    return key;
}

static void index_records(Scans *scans)
{
    size_t left;
    const char *next = g_bytes_get_data(scans->earlier, &left);
    while (left > sizeof(Head)) {
        const Head *head = (const Head *)next;
        if (head->length <= sizeof *head || head->length > left || head->length % sizeof(uint64_t) ||
            next[head->length - 1])
            return;
        g_hash_table_insert(scans->stamps, (void *)&head->stamp, (void *)head);
        next += head->length;
        left -= head->length;
    }
}

Scans *scans_load(Cache *cache, char **paths)
{
    Scans *scans = g_new0(Scans, 1);
    *scans = (Scans){cache,
                     key_of(paths),
                     g_get_real_time() / G_USEC_PER_SEC,
                     .stamps = g_hash_table_new(g_int64_hash, g_int64_equal),
                     .recalled = g_ptr_array_new(),
                     .added = g_byte_array_new()};
    g_mutex_init(&scans->lock);
    scans->earlier = cache_get(cache, scans->key, &(uint64_t){0});
    if (scans->earlier)
        index_records(scans);
    return scans;
}

void scans_save_and_free(Scans *scans)
{
    bool has_news = scans->added->len > 0;
    for (unsigned index = 0; has_news && index < scans->recalled->len; index++) {
        const Head *head = scans->recalled->pdata[index];
        g_byte_array_append(scans->added, (const uint8_t *)head, head->length);
    }
    g_autoptr(GBytes) records = g_byte_array_free_to_bytes(scans->added);
    if (has_news)
        cache_put(scans->cache, scans->key, 0, records);
    g_ptr_array_unref(scans->recalled);
    g_hash_table_unref(scans->stamps);
    g_bytes_unref(scans->earlier);
    g_mutex_clear(&scans->lock);
    g_free(scans);
}

static void read_words(const Head *head, DiskFile *file)
{
    const char *word = (const char *)(head + 1), *end = (const char *)head + head->length;
    file->problem = *word ? word : NULL;
    while ((word = strchr(word, 0) + 1) < end && *word) {
        if (*word == '-')
            LIST_PUSH(&file->arena, &file->scan.tested, word + 1);
        else if (*word == '+')
            LIST_PUSH(&file->arena, &file->scan.wrappers, word + 1);
        else if (*word == '=')
            LIST_PUSH(&file->arena, &file->scan.setters, word + 1);
        else if (*word == '@')
            LIST_PUSH(&file->arena, &file->scan.calls, g_ascii_strtoull(word + 1, NULL, 10));
        else
            LIST_PUSH(&file->arena, &file->scan.includes, (Include){word + 1, *word == '"'});
    }
}

bool scans_recall(Scans *scans, const char *path, DiskFile *file)
{
    struct stat status;
    if (!scans->earlier || stat(path, &status) != 0)
        return false;
    const Head *head = g_hash_table_lookup(scans->stamps, &(uint64_t){stamp_of(&status)});
    if (!head)
        return false;
    disk_file_identify(file, &status);
    file->hash = head->hash;
    for (size_t bit = 0; bit < G_N_ELEMENTS(fact_offsets); bit++)
        G_STRUCT_MEMBER(bool, &file->scan, fact_offsets[bit]) = head->facts >> bit & 1;
    read_words(head, file);
    g_mutex_lock(&scans->lock);
    g_ptr_array_add(scans->recalled, (void *)head);
    g_mutex_unlock(&scans->lock);
    return true;
}

static void put_word(GString *record, const char *mark, const char *word)
{
    g_string_append_c(g_string_append(g_string_append(record, mark), word), 0);
}

void scans_add(Scans *scans, const struct stat *status, const DiskFile *file)
{
    if (MAX(status->st_ctime, status->st_mtime) + COARSEST_TICK_SECONDS >= scans->began)
        return;
    const Scan *scan = &file->scan;
    g_autoptr(GString) words = g_string_new(NULL);
    put_word(words, "", file->problem ? file->problem : "");
    for (uint32_t index = 0; index < scan->includes.count; index++)
        put_word(words, scan->includes.items[index].is_quoted ? "\"" : "<", scan->includes.items[index].name);
    for (uint32_t index = 0; index < scan->tested.count; index++)
        put_word(words, "-", scan->tested.items[index]);
    for (uint32_t index = 0; index < scan->wrappers.count; index++)
        put_word(words, "+", scan->wrappers.items[index]);
    for (uint32_t index = 0; index < scan->setters.count; index++)
        put_word(words, "=", scan->setters.items[index]);
    for (uint32_t index = 0; index < scan->calls.count; index++)
        g_string_append_printf(words, "@%u%c", scan->calls.items[index], 0);
    while (words->len % sizeof(uint64_t))
        g_string_append_c(words, 0);

    Head head = {stamp_of(status), file->hash, sizeof head + words->len};
    for (size_t bit = 0; bit < G_N_ELEMENTS(fact_offsets); bit++)
        head.facts |= (uint32_t)G_STRUCT_MEMBER(bool, scan, fact_offsets[bit]) << bit;
    g_mutex_lock(&scans->lock);
    g_byte_array_append(scans->added, (const uint8_t *)&head, sizeof head);
    g_byte_array_append(scans->added, (const uint8_t *)words->str, words->len);
    g_mutex_unlock(&scans->lock);
}
