// What a run could not watch.
#pragma once

#include "trace/writer.h"

// Makes the file for the layer's notes.
bool unseen_prepare(const char *folder, GError **error);

// Writes a record for each thing that was not watched. `program` is the file that was run, or NULL if it or
// its children left a log. `orphans` names the processes that are still running.
void unseen_write(TraceWriter *writer, const char *folder, const char *program, const GPtrArray *orphans);
