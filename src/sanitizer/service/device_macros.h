// Learns the macros that a device's compiler defines, by having it compile and run a probe.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Every probe answers this too. The macros do not tell: PoCL has OpenCL C 2.0 without them.
#define GENERIC_POINTERS "generic pointers"

typedef struct {
    GHashTable *answers; // by interned question: a text, or NULL for a name that is undefined
    char *path;          // in the cache
    const char *options;
    int socket;
} DeviceMacros;

// Starts with what the cache knows of this device under these options.
DeviceMacros device_macros_open(const char *cache, const char *device, const char *options, int socket);
void device_macros_clear(DeviceMacros *macros);

// Probes for those that have no answer yet. False where the probe could not be run.
bool device_macros_learn(DeviceMacros *macros, const char *const *questions, size_t count);
const char *device_macro(const DeviceMacros *macros, const char *name);
