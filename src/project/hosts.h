// Parses the host files of a selection, in parallel.
#pragma once

#include "project/discover/selection.h"
#include "project/state.h"

typedef struct {
    const TreeFile *file;
    Parsed parsed;
} Host;

// Gives an array of Host, in order of path. Their units belong to the caller.
GArray *hosts_parse(const Project *project, const Selection *selection, const Database *database,
                    const char *const *user_flags);
