// Finds a file's includes in a tree that was never configured. Any thread may call these.
#pragma once

#include "project/discover/tree.h"

// The file of the tree that `includer` most likely means, or NULL: for a system header too.
const char *include_resolve(Disk *disk, const Tree *tree, const char *includer, Include include);

// Follows the includes of `scan`, which stands for the file at `path`, and appends to `flags` a folder for
// each one that they do not find already. Adds every file that it reaches to the set `reached`.
void includes_follow(Disk *disk, const Tree *tree, const char *path, const Scan *scan, GPtrArray *flags,
                     GHashTable *reached);
// True for the Khronos headers, of which many projects keep a copy.
bool is_opencl_header(const char *path);
