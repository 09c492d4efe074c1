// In a tree that was never configured, `#ifdef HAVE_OPENCL` would hide the very code that is to be checked.
#pragma once

#include "project/discover/disk.h"

bool macro_turns_opencl_on(const char *name);
// Appends a -D for each such switch that `flags` do not name already. `headers` is the set of those that the
// file seems to include.
void macros_guess(Disk *disk, const Scan *scan, GHashTable *headers, GPtrArray *flags);
