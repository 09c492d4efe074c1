// The files that were read are not enough: a new header may hide one of them, or be one that was missing. The
// name by which a file was included is one of the endings of its path, so the digest also counts which of
// those endings each searched folder has. A new file with any other name changes nothing.
#include "project/cache/digest.h"

#include "base/hash.h"
#include "project/discover/paths.h"
#include "project/flags/flags.h"

#include <string.h>

enum { LONGEST_ENDING = 6 }; // in folders
enum { RUN_LENGTH = 32 };

// Some of the files that a parse read. Most parses begin with the same few hundred, so they share these sums.
typedef struct {
    Disk *disk;
    const char *const *paths;
    unsigned count;
    const Folder *folder; // in which to look for their rivals
} Run;

// Each Folder in which the user's files could find an include before the system's.
static GPtrArray *searched_folders(Disk *disk, const ParseRequest *request, const GPtrArray *read)
{
    g_autoptr(GHashTable) folders = g_hash_table_new(NULL, NULL);
    g_hash_table_add(folders, (void *)g_intern_string(system_include_folders[0]));
    g_hash_table_add(folders, (void *)path_parent(request->file));
    for (const char *const *flag = request->flags; *flag; flag++)
        if (flag_include_folder(*flag))
            g_hash_table_add(folders, (void *)flag_include_folder(*flag));
    for (unsigned index = 0; index < read->len; index++)
        if (!path_is_system(read->pdata[index]))
            g_hash_table_add(folders, (void *)path_parent(read->pdata[index]));
    GPtrArray *found = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, folders);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        g_ptr_array_add(found, (void *)disk_folder(disk, path));
    return found;
}

static uint64_t hash_presence(const Folder *folder, const char *name)
{
    const char *found = folder_find(folder, name);
    return found ? hash_text(0, found) : 0;
}

static uint64_t sum_of_contents(const void *data)
{
    const Run *run = data;
    uint64_t sum = 0;
    for (unsigned index = 0; index < run->count; index++)
        sum += hash_text(disk_fingerprint(run->disk, run->paths[index]), run->paths[index]);
    return sum;
}

static uint64_t sum_of_rivals(const void *data)
{
    const Run *run = data;
    uint64_t sum = 0;
    for (unsigned index = 0; index < run->count; index++) {
        const char *path = run->paths[index], *slash = strchr(path, 0);
        for (int count = 0; count < LONGEST_ENDING && (slash = memrchr(path, '/', slash - path)); count++)
            sum += hash_presence(run->folder, slash + 1);
    }
    return sum;
}

static uint64_t sum_of_run(Run run, const GPtrArray *folders)
{
    uint64_t key = 0;
    for (unsigned index = 0; index < run.count; index++)
        key = hash_text(key, run.paths[index]);
    uint64_t sum = disk_sum(run.disk, key, sum_of_contents, &run);
    for (unsigned index = 0; index < folders->len; index++) {
        run.folder = folders->pdata[index];
        sum += disk_sum(run.disk, hash_number(key, (uintptr_t)run.folder), sum_of_rivals, &run);
    }
    return sum;
}

// A sum, so that the order of the terms does not matter.
uint64_t digest_of(Disk *disk, const ParseRequest *request, const GPtrArray *read, const GPtrArray *missing)
{
    uint64_t sum = 0;
    g_autoptr(GPtrArray) folders = searched_folders(disk, request, read);
    const char *const *paths = (const char *const *)read->pdata;
    for (unsigned first = 0; first < read->len; first += RUN_LENGTH)
        sum += sum_of_run((Run){disk, paths + first, MIN(read->len - first, RUN_LENGTH)}, folders);
    for (unsigned folder = 0; folder < folders->len; folder++)
        for (unsigned index = 0; index < missing->len; index++)
            sum += hash_presence(folders->pdata[folder], missing->pdata[index]);
    for (const char *const *folder = system_include_folders; *folder; folder++)
        for (unsigned index = 0; index < missing->len; index++)
            sum += hash_presence(disk_folder(disk, *folder), missing->pdata[index]);
    return sum;
}
