// Finds the files that use OpenCL through the project's own wrappers, and never mention it.
#pragma once

#include "project/discover/tree.h"

// Whether any of the names is in the text, if only as a part of a word.
bool may_name_any(const char *text, GHashTable *names);

// Gives the set of those among `files`, which are the sources and headers that were asked for, as TreeFile.
GHashTable *find_wrapper_users(Disk *disk, const GPtrArray *files);
