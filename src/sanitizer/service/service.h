// The service makes plans for the programs that a sanitized process builds. It is a process of its own, so
// the program sees no child, and no libclang.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    const char *folder;    // a private one, for its socket; the caller empties it afterwards
    const char *cache_dir; // NULL for the usual one
    bool no_cache;
} ServiceOptions;

// Gives the service's process, or complains and gives -1.
pid_t service_start(const ServiceOptions *options);
void service_stop(pid_t service);
