// Precompiled layers of preludes, shared between workers and runs through a folder.
#pragma once

#include "frontend/compiler.h"

typedef struct {
    const char *path; // NULL where the prelude has errors, or cannot be saved
    bool has_errors;
    bool is_underway; // in another process, which is all that is known
    Names inputs;     // not those of the layers below it
} Precompiled;

typedef struct {
    CXIndex index;
    const char *folder;
    GHashTable *known;  // interned key to the Precompiled that this process has made or checked
    GHashTable *inputs; // a set of the inputs of those
    Sources *texts;     // of the inputs
    Arena arena;
} PrecompiledStore;

// `folder` may be NULL, and nothing is saved then.
PrecompiledStore precompiled_store_new(const char *folder);
void precompiled_store_clear(PrecompiledStore *store);

// What to do about a prelude that has not been precompiled yet.
typedef enum { BUILD_NEVER, BUILD_UNLESS_UNDERWAY, BUILD_ALWAYS } BuildPolicy;

// `compilation` reads the prelude, and no file of the user's. NULL only with BUILD_NEVER.
const Precompiled *precompiled_get(PrecompiledStore *store, const Compilation *compilation,
                                   BuildPolicy policy);
// For when the compiler has refused one, which may have been deleted.
void precompiled_forget(PrecompiledStore *store);

// A NULL text for a file that went into none. To find it, the compiler would load its whole table of places.
Slice precompiled_text(PrecompiledStore *store, const char *path);
