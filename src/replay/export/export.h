// Writes a trace out again as it is replayed: as a timeline for a viewer, and as a log of calls for people.
#pragma once

#include "replay/handles.h"
#include "replay/profile/schedule.h"

#include <stdio.h>

typedef struct {
    FILE *timeline, *log; // either may be NULL
    Sources *sources;
    const char *folder;                // paths are shown relative to it
    uint64_t commands, commands_shown; // set by the replay: all, and those that the timeline shows
} ExportFiles;

typedef struct Export Export;

// NULL where there is nothing to write, which the other functions accept.
Export *export_new(ExportFiles *files);
void export_free(Export *export);

void export_process(Export *export, const TraceProcess *process, const char *program);
// After the model's step. Of the call of an unknown function, only `site` is read.
void export_call(Export *export, const Call *call, const TraceCall *recorded, Slot slot);
