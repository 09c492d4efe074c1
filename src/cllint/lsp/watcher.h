// Learns of changes on disk by itself, since several editors do not tell. A watcher is an inotify descriptor,
// which the server reads and the analysers add folders to.
#pragma once

#include <stdbool.h>

// Negative where the system has none to give. The others accept that.
int watcher_new(void);
// Gives a number that is higher than any before where the folder is new to it.
int watcher_add(int watcher, const char *folder);
// Reads the events, and tells whether one is about a file that may matter.
bool watcher_has_changes(int watcher);
