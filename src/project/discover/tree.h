// The files that the user asked about, and those around them that they may include or load.
#pragma once

#include "project/discover/disk.h"
#include "project/discover/paths.h"
#include "project/project.h"

typedef struct TreeFile {
    const char *path; // interned
    FileKind kind;
    bool is_input;                   // under the paths given, and not excluded
    bool is_named;                   // one of the paths given
    const struct TreeFile *namesake; // the next file with the same name, in another folder
} TreeFile;

typedef struct {
    Arena arena;
    LIST(TreeFile *) files; // in order of path
    GHashTable *by_name;    // to the first TreeFile with that name
    LIST(const char *) unreadable_folders;
    const struct Ignore *excludes;
} Tree;

// Fills a zeroed tree, which must be cleared even after a failure.
bool tree_find(Tree *tree, Disk *disk, const ProjectOptions *options, GError **error);
void tree_clear(Tree *tree);
bool tree_excludes(const Tree *tree, const char *path, bool is_folder);

// The top of the project that `folder` is in: its repository, or as far as its build files go.
const char *tree_root(Disk *disk, const char *folder);
