// What earlier runs learnt of each file, so that one that has not been touched since need not be read.
#pragma once

#include "project/cache/cache.h"
#include "project/discover/scan.h"

#include <sys/stat.h>

typedef struct Scans Scans;

typedef struct {
    Arena arena;
    const char *problem; // why it cannot be parsed, or NULL
    bool is_unseen;      // the problem kept it from being scanned too, so it may hold anything
    const char *overlay; // the text that stands in for it, or NULL
    uint64_t size, hash;
    uint64_t device, inode;
    Scan scan;
} DiskFile;

static inline void disk_file_identify(DiskFile *file, const struct stat *status)
{
    file->device = status->st_dev;
    file->inode = status->st_ino;
    file->size = status->st_size;
}

// There is one list for each set of `paths`, which ends with NULL and may be NULL.
Scans *scans_load(Cache *cache, char **paths);
// Keeps the files that were recalled or added, for the next run.
void scans_save_and_free(Scans *scans);

// Any thread may call these. The texts that are recalled live as long as `scans`.
bool scans_recall(Scans *scans, const char *path, DiskFile *file);
// `status` is from before the file was read.
void scans_add(Scans *scans, const struct stat *status, const DiskFile *file);
