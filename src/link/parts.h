// Divides a project into parts that can be evaluated apart: side by side, and only when they have changed.
//
// A unit that no other uses is a *root*, as a program's main file or a plug-in is. Its part is itself and the
// units that it alone uses. What several roots use is the *common* part, which comes last, since only the
// code there that the others did not reach needs a look of its own.
#pragma once

#include "link/effects.h"

typedef struct {
    const char *name;                   // the file of its first root; NULL for the common part
    LIST(const IrFunction *) functions; // one from a header is in one part, once
    uint32_t kinds_stored; // a bit for each HandleKind that it can keep from one entry point to another
    bool is_novel;         // it reaches code that is new in this configuration
    uint64_t size;         // a guess at the work
    uint64_t digest;       // of all the host code that its evaluation can depend on
} Part;

typedef LIST(Part) Parts;

// In order of path, and the common part always last. Gives the linker the home of each unit.
Parts parts_find(Arena *arena, const Project *project, Linker *linker, EffectTable *effect_table);
