// The files that were read are not enough: a new header may hide one of them, or be one that was missing. The
// name by which a file was included is one of the endings of its path, so the digest also counts which of
// those endings each searched folder has. A new file with any other name changes nothing.
#include "project/cache/digest.h"

#include "base/hash.h"
#include "project/discover/paths.h"
#include "project/flags/flags.h"

#include <string.h>

enum { LONGEST_ENDING = 6 }; // in folders

// The set of folders in which the user's files could find an include before the system's.
static GHashTable *searched_folders(const ParseRequest *request, const GPtrArray *read)
{
    GHashTable *folders = g_hash_table_new(NULL, NULL);
    g_hash_table_add(folders, (void *)g_intern_string(system_include_folders[0]));
    g_hash_table_add(folders, (void *)path_parent(request->file));
    for (const char *const *flag = request->flags; *flag; flag++)
        if (flag_include_folder(*flag))
            g_hash_table_add(folders, (void *)flag_include_folder(*flag));
    for (unsigned index = 0; index < read->len; index++)
        if (!path_is_system(read->pdata[index]))
            g_hash_table_add(folders, (void *)path_parent(read->pdata[index]));
    return folders;
}

static uint64_t hash_presence(const Folder *folder, const char *name)
{
    const char *found = folder_find(folder, name);
    return found ? hash_text(0, found) : 0;
}

static uint64_t hash_rivals(const Folder *folder, const char *path)
{
    uint64_t sum = 0;
    const char *slash = strchr(path, 0);
    for (int count = 0; count < LONGEST_ENDING && (slash = memrchr(path, '/', slash - path)); count++)
        sum += hash_presence(folder, slash + 1);
    return sum;
}

// A sum, so that the order of the terms does not matter.
uint64_t digest_of(Disk *disk, const ParseRequest *request, const GPtrArray *read, const GPtrArray *missing)
{
    uint64_t sum = 0;
    for (unsigned index = 0; index < read->len; index++)
        sum += hash_text(disk_fingerprint(disk, read->pdata[index]), read->pdata[index]);

    g_autoptr(GHashTable) folders = searched_folders(request, read);
    GHashTableIter each;
    g_hash_table_iter_init(&each, folders);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
        const Folder *folder = disk_folder(disk, path);
        for (unsigned index = 0; index < read->len; index++)
            sum += hash_rivals(folder, read->pdata[index]);
        for (unsigned index = 0; index < missing->len; index++)
            sum += hash_presence(folder, missing->pdata[index]);
    }
    for (const char *const *folder = system_include_folders; *folder; folder++)
        for (unsigned index = 0; index < missing->len; index++)
            sum += hash_presence(disk_folder(disk, *folder), missing->pdata[index]);
    return sum;
}
