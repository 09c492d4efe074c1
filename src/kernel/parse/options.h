// Reads the options of clBuildProgram.
#pragma once

#include "kernel/locate/pattern.h"

typedef struct {
    const char *name;
    const char *value; // NULL where it is unknown
} Define;

typedef struct {
    LIST(Define) defines;
    LIST(const char *) undefined;    // by -U
    LIST(const char *) include_dirs; // patterns
    const char *standard;            // "CL2.0" or "CLC++"; NULL where none is given
    bool is_open;                    // options that we cannot read may define any macro
    bool wants_even_groups;          // -cl-uniform-work-group-size
    const char *malformed;           // the first word that no compiler takes, or NULL
    const char *problem;             // what is wrong with it: "names no macro"
    const char *correction;          // the word that was surely meant, or NULL
} BuildOptions;

// Takes any string; it is a pattern, with gaps. All that the result points to is in the arena, or static.
BuildOptions build_options_parse(Arena *arena, const char *pattern);
