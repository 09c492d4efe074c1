// What a program is made from, and which kernel a name means in it. Equal recipes are equal pointers,
// and all that is given here lasts as long as the library.
#pragma once

#include "kernel/library.h"
#include "kernel/parse/compilation.h"

typedef enum {
    RECIPE_SOURCE,
    RECIPE_FRAGMENT, // one file or string that was found by a kernel's name
    RECIPE_BINARY,
    RECIPE_LINK,
} RecipeKind;

typedef struct Recipe Recipe;

struct Recipe {
    RecipeKind kind;
    Anchors anchors;
    const Listing *listing;  // NULL for a binary and a link
    const char *option_text; // a pattern
    BuildOptions options;
    const Recipe *inputs[2];  // of a link; either may be NULL
    Compilation *compilation; // see recipe_compilation()
};

// The options of these are unknown. A NULL text is unknown.
const Recipe *recipe_of_source(KernelLibrary *library, RecipeKind kind, const Anchors *anchors,
                               const Text *const *texts, uint32_t count);
const Recipe *recipe_of_binary(KernelLibrary *library, const Anchors *anchors);
const Recipe *recipe_of_link(KernelLibrary *library, const Recipe *first, const Recipe *second);
const Recipe *recipe_with_options(KernelLibrary *library, const Recipe *recipe, const char *pattern);

// Parses on first need. NULL where there is no source.
const Compilation *recipe_compilation(KernelLibrary *library, const Recipe *recipe);

enum { MOST_CANDIDATES = 64 };

typedef LIST(const Signature *) Signatures;

typedef struct {
    KernelLibrary *library;
    const char *name;           // interned; NULL where unknown
    const Signature *signature; // what the candidates agree on; NULL where there are none
    const char *reason;         // for no signature: why, and what the user can do
    Shortfall shortfall;        // the kind of that reason
    bool is_absent;             // the program certainly has no such kernel
    // The kernel is one of these: definitions that its name may mean, and builds of them with other options.
    Signatures candidates;
} Binding;

// `recipe` may be NULL. `name` is a pattern, and `anchors` are those of the call that makes the kernel.
const Binding *recipe_bind(KernelLibrary *library, const Recipe *recipe, const char *name,
                           const Anchors *anchors);
// `chosen` has a bit for each candidate that is to stay, and at least one.
const Binding *binding_subset(const Binding *binding, uint64_t chosen);
// What holds of a kernel that is one of the two, or NULL.
const Binding *binding_join(const Binding *a, const Binding *b);
