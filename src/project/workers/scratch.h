// The temporary folder that holds precompiled headers in a run with no cache.
#pragma once

// Removes the folder and the files in it. Several processes may try at once.
void scratch_remove(const char *folder);
