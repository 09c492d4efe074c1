// What a project keeps for the length of a run.
#pragma once

#include "project/census.h"
#include "project/flags/database.h"
#include "project/workers/parser.h"

typedef struct ProjectState {
    Arena arena;
    Cache *cache; // this and the next are NULL where it is off
    Scans *scans;
    Disk *disk;
    Tree tree;
    Parser *parser;
    Census *census;
    int64_t began;         // on the monotonic clock
    uint64_t surroundings; // a hash of the current folder, and of which files may hold kernels
    bool has_narrow_hosts; // with 32-bit pointers
    bool is_unsure;        // a host file changed under the run, so no result is to be kept
} ProjectState;
