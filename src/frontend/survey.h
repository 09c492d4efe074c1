// A quick pass over the directives of a file and the user's headers, before the compiler runs. It learns
// which of the system's large headers the file reaches, and how it configures them.
#pragma once

#include "frontend/frontend.h"

#include "query/text.h"

enum { UNSHARED = MAX_SHARED_LAYERS };

// The first time that a file is included.
typedef struct {
    const char *name;        // interned: the path of one of the user's, or the name of a system header
    unsigned layer;          // the shared one in which it was reached, or UNSHARED
    uint32_t changes_before; // how many of the survey's `changes` come before its end
    bool is_movable;   // it stands outside all brackets and before the main file's code, and has a guard
    bool is_outermost; // no other header brought it in
    LIST(CodeText) directives; // without their #
} Visit;

typedef struct {
    const char *macro;
    const Visit *place;
} MacroChange;

typedef struct {
    GHashTable *macros;            // interned name to the text of its value, at the end of the file
    GTree *settings;               // likewise, for those that configure a system header and come before it
    GHashTable *visits;            // by name
    LIST(MacroChange) changes;     // each #define and #undef, in order
    LIST(const Visit *) libraries; // the large ones that are installed, and can be moved
    uint64_t outcome;              // a digest of the branches taken, whatever the order of the files
    LIST(const char *) probed;     // the names that __has_include asks about
    const char *bindings; // how to include the C++ bindings: <CL/opencl.hpp>, or a copy's path in quotes
    bool includes_api;    // the installed C headers
    bool declares_api;    // in the user's own files
    bool defines_handles; // as a driver does
    bool names_api, names_bindings, names_exceptions;
} Survey;

// The texts live in `arena`.
Survey survey_file(Arena *arena, const ParseRequest *request);
// The same, as if the first `layers` of the request's shared headers came first, as far as they can be moved.
// Only its macros, visits and outcome are meant.
Survey survey_shared(Arena *arena, const ParseRequest *request, const Survey *natural, unsigned layers);
void survey_clear(Survey *survey);
// 0 where the user set none.
unsigned survey_target_version(const Survey *survey);
