// Chooses the headers that are worth precompiling for groups of C++ files. The frontend decides for each file
// whether it is safe to read them first.
#pragma once

#include "project/flags/includes.h"
#include "project/hosts.h"

typedef struct {
    const Host *host;
    IncludeGraph includes;
    SharedHeaders shared;
} Sharer;

typedef LIST(Sharer *) Sharers;

// Fills in what each one shares, which lives in `arena`.
void choose_shared_headers(Arena *arena, Disk *disk, Sharers sharers);
