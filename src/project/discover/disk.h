// The file system as this run first saw it: each folder is listed once, and each file read once.
// Any thread may ask. Paths are absolute and canonical.
#pragma once

#include "base/source.h"
#include "project/discover/scans.h"

enum { LARGEST_FILE_MIB = 16, LARGEST_SCANNED_MIB = 256 };

typedef struct Disk Disk;

typedef enum { ENTRY_NONE, ENTRY_FILE, ENTRY_FOLDER, ENTRY_LINK, ENTRY_SPECIAL } EntryKind;

typedef struct {
    Arena arena;
    Disk *disk;
    const char *path;    // interned
    int error;           // an errno, where it could not be listed
    GHashTable *entries; // by name
} Folder;

// `scans` may be NULL, and must outlive the disk.
Disk *disk_new(Overlays overlays, Scans *scans);
void disk_free(Disk *disk);

const Folder *disk_folder(Disk *disk, const char *path);
// The interned paths of those that were listed, but for the system's. No other thread may be at work.
GPtrArray *disk_folders(Disk *disk);
const DiskFile *disk_file(Disk *disk, const char *path);
// What `add_up` gives, asked once for each key: the disk counts as unchanged for the length of a run.
uint64_t disk_sum(Disk *disk, uint64_t key, uint64_t (*add_up)(const void *data), const void *data);
// Reads the file again. The caller frees the text, which is empty where the file has a problem.
char *disk_text(Disk *disk, const char *path);
// Changes when the file does. It is a hash of the content, but for a system file, whose size and date serve.
uint64_t disk_fingerprint(Disk *disk, const char *path);
// False if the file has changed since this run began, so that it may have been read in two states.
bool disk_is_settled(const Disk *disk, const char *path);

EntryKind folder_entry(const Folder *folder, const char *name);
// The interned path that `#include "name"` finds in `folder`, or NULL.
const char *folder_find(const Folder *folder, const char *name);

static inline const char *disk_find(Disk *disk, const char *folder, const char *name)
{
    return folder_find(disk_folder(disk, folder), name);
}
