// Program objects: what each was made from, and how it was built.
#pragma once

#include "kernel/locate/recipe.h"
#include "model/object.h"

typedef enum {
    PROGRAM_UNBUILT,  // made from source
    PROGRAM_COMPILED, // and not linked
    PROGRAM_BUILT,    // or may be
} ProgramState;

typedef struct Program {
    KernelLibrary *library;
    const Recipe *recipe; // NULL where unknown
    ProgramState state;
    const Site *built;    // last; may be NULL
    bool ignores_options; // it was made from a binary, whose source is known
    // The devices that it is built for, where each build has named them and all are known. Else there are
    // none.
    LIST(Object *) targets;
    bool has_other_targets;
} Program;

// Fills in a new program object. `call` made it; for a foreign one it is NULL, and `identity` may be known.
void program_init(Object *program, KernelLibrary *library, const Call *call, const void *identity);
// After clBuildProgram or clCompileProgram, whether or not it succeeded.
void program_build(Object *program, const Call *call);
// What the program will be made from after such a call, or NULL.
const Recipe *program_recipe_after(const Object *program, const Call *call);

// The files of the site and of its callers.
Anchors site_anchors(const Site *site);
// A string argument as an interned pattern. A null pointer is "".
const char *call_pattern(const Call *call, ApiRole role);
