// Parses the host files of a selection, in parallel.
#pragma once

#include "project/discover/selection.h"
#include "project/state.h"

typedef struct {
    const TreeFile *file;
    IrLanguage language;
    GPtrArray *flags;   // ends with NULL
    bool is_configured; // by a compile database
    Parsed parsed;
} Host;

// Gives an array of Host, in order of path. Their units and flags belong to the caller.
GArray *hosts_parse(const Project *project, const Selection *selection, const Database *database,
                    const char *const *user_flags);
// Replaces the `parsed` of each Host in the array, for the flags that it has now.
void hosts_parse_again(const Project *project, GArray *hosts);
