// Finds a file's includes in a tree that was never configured. Any thread may call these.
#pragma once

#include "project/discover/tree.h"

// The file of the tree that `includer` most likely means, or NULL: for a system header too.
const char *include_resolve(Disk *disk, const Tree *tree, const char *includer, Include include);

// What a file's includes come to, whatever #if they are under.
typedef struct {
    GHashTable *reached; // each of the user's files to the place in `found` of its first include
    // For each include of the main file, and then of each other: the interned path of one of the user's
    // files, the interned name of a system header, or NULL.
    GPtrArray *found;
} IncludeGraph;

// Follows the includes of `scan`, which stands for the file at `path`, and appends to `flags` a folder for
// each one that they do not find already.
IncludeGraph includes_follow(Disk *disk, const Tree *tree, const char *path, const Scan *scan,
                             GPtrArray *flags);
void include_graph_clear(IncludeGraph *graph);
// True for the Khronos headers, of which many projects keep a copy.
bool is_opencl_header(const char *path);
