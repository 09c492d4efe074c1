// The inside of a KernelLibrary.
#pragma once

#include "kernel/locate/origin.h"
#include "kernel/locate/recipe.h"

struct KernelLibrary {
    Arena arena;
    Finder finder;
    GHashTable *memo; // GBytes to whatever was worked out from them
    KernelNames sought;
    CheckedKernels checked;
    LIST(Compilation *) compilations;
    unsigned run_sources; // how many a run has shown
    OriginIndex *origins;
};

// The first byte of a key: what it is the key of.
typedef enum {
    KEY_FILE,
    KEY_SOURCE,
    KEY_BINARY,
    KEY_LINK,
    KEY_OPTIONS,
    KEY_BINDING,
    KEY_SIGNATURE,
    KEY_SUBSET,
    KEY_JOIN,
    KEY_MATCH,
    KEY_HAZARDS,
} KeyKind;

GByteArray *key_new(KeyKind kind);
void key_add_pointer(GByteArray *key, const void *pointer);
void key_add_string(GByteArray *key, const char *string);
void key_add_anchors(GByteArray *key, const Anchors *anchors);
// Frees the key, and gives the place where its answer is kept: NULL in it, the first time.
const void **library_memo(KernelLibrary *library, GByteArray *key);
// Frees the key, and gives its answer or NULL.
const void *library_recall(const KernelLibrary *library, GByteArray *key);
