// A quick pass over the directives of a file and the user's headers, before the compiler runs. It learns
// which of the system's large headers the file reaches, and how it configures them.
#pragma once

#include "frontend/frontend.h"

#include <glib.h>

typedef struct {
    GHashTable *macros;         // interned name to the text of its value, at the end of the file
    GTree *settings;            // likewise, for those that configure a system header and come before it
    GHashTable *system_headers; // a set of the interned names that it includes, and that are not the user's
    LIST(const char *) probed;  // the names that __has_include asks about
    const char *bindings; // how to include the C++ bindings: <CL/opencl.hpp>, or a copy's path in quotes
    bool includes_api;    // the installed C headers
    bool declares_api;    // in the user's own files
    bool defines_handles; // as a driver does
    bool names_api, names_bindings, names_exceptions;
} Survey;

// The texts live in `arena`.
Survey survey_file(Arena *arena, const ParseRequest *request);
void survey_clear(Survey *survey);
// 0 where the user set none.
unsigned survey_target_version(const Survey *survey);
