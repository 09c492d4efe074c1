// What a run could not watch.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Makes the file for the layer's notes.
bool unseen_prepare(const char *folder, GError **error);

// Texts that complete "Not watched: ", each with its cause and its cure. `program` is the file that was run,
// or NULL if it or its children left a log.
GPtrArray *unseen_calls(const char *folder, const char *program);
