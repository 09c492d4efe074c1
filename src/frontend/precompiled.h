// Precompiled layers of preludes, shared between workers and runs through a folder.
#pragma once

#include "frontend/bookmarks.h"

// Of one layer alone, and not of those below it.
typedef struct {
    const char *path; // NULL where it cannot be saved or bookmarked, or is the system's and has errors
    bool is_underway; // in another process, which is all that is known
    Names inputs;
    Names headers; // the inputs that are the user's own code
    CompilerErrors errors;
    Bookmarks bookmarks;
    const char *digest; // of the state of its inputs
    GHashTable *input_set, *mentions;
    Sources *texts;
    Arena arena;
} Precompiled;

typedef struct {
    CXIndex index;
    const char *folder;
    GHashTable *known; // interned key to the Precompiled that this process has made or checked
    GPtrArray *all;    // owns them: one that is outdated may still be in use
} PrecompiledStore;

// `folder` may be NULL, and nothing is saved then.
PrecompiledStore precompiled_store_new(const char *folder);
void precompiled_store_clear(PrecompiledStore *store);

// What to do about a layer that has not been precompiled yet.
typedef enum { BUILD_NEVER, BUILD_UNLESS_UNDERWAY, BUILD_ALWAYS } BuildPolicy;

// `compilation` reads the layer, and no main file. With a `stamp` it holds the project's headers: their
// function bodies are kept, and the stamp stands for the include folders. NULL only with
// BUILD_NEVER.
const Precompiled *precompiled_get(PrecompiledStore *store, const Compilation *compilation, const char *stamp,
                                   BuildPolicy policy);
// For when the compiler has refused one, which may have been deleted.
void precompiled_forget(PrecompiledStore *store);

// A NULL text for a file that is not among its inputs. To find it, the compiler would load its whole table of
// places.
Slice precompiled_text(const Precompiled *precompiled, const char *path);
// Whether the interned word stands anywhere in its inputs.
bool precompiled_mentions(const Precompiled *precompiled, const char *word);
