// The files that git tracks, to which .gitignore does not apply.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Tracked Tracked;

// `repository` is the folder that holds .git. Git runs only once a question is asked.
Tracked *tracked_new(const char *repository);
void tracked_free(Tracked *tracked);
// Whether the path is a tracked file, or a folder that holds one.
bool is_tracked(Tracked *tracked, const char *path);
