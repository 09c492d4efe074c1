// The branches of a file's #if directives, and the switches that lead into each.
#pragma once

#include "project/discover/scan.h"
#include "project/project.h"
#include "query/text.h"

typedef struct IfBranch {
    const struct IfBranch *outer;   // the branch that this lies in; may be NULL
    const struct IfBranch *earlier; // the branch before it of the same #if; may be NULL
    CodeText directive;             // from its '#'
    uint32_t begin, end;            // offsets
} IfBranch;

typedef LIST(const IfBranch *) IfBranches; // in order of `begin`

// They point into the text, which ends with a zero.
IfBranches guards_read(Arena *arena, const char *start);
// The innermost branch around the offset, or NULL.
const IfBranch *guard_at(IfBranches guards, uint32_t offset);
// Finds the fewest macros to define that lead into the branch, which may be NULL. False where none do.
bool guard_switches(Arena *arena, const IfBranch *guard, Switches *switches);

bool switches_include(Switches all, Switches some);
// Whether the flag is a -D or a -U of the macro that `name` begins with, up to any '='.
bool flag_sets_macro(const char *flag, const char *name);
// Whether an #if of the file asks for the macro that the flag sets.
bool scan_tests(const Scan *scan, const char *flag);
