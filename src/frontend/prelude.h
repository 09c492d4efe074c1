// The text that the compiler reads before a host file: the large system headers that the file would come to,
// configured as the file would configure them, and the headers that it shares with other files. It depends on
// the request alone, and never on the cache.
#pragma once

#include "frontend/survey.h"

// A layer of large standard headers goes before each shared one, and before the file.
enum { MAX_LAYERS = 4 + 2 * MAX_SHARED_LAYERS };

// See sharing.h.
typedef struct {
    const ParseRequest *request;
    const Survey *natural;
    Survey moved;
    unsigned count; // of layers
    bool has_libraries;
} Sharing;

// Each layer is precompiled on top of those before it, which more files share.
typedef struct {
    const char *layers[MAX_LAYERS]; // NULL marks the place of the next shared one
    unsigned count;
    unsigned libraries; // the index of their layer, or 0
} Prelude;

// The standard headers that most files include, whether or not this one does; then OpenCL's; then those of
// large libraries; then the shared layers, and the other large standard headers that it includes.
Prelude full_prelude(Arena *arena, const Survey *survey, const Sharing *sharing, IrLanguage language);
// Only what the file needs and does not reach.
Prelude least_prelude(Arena *arena, const Survey *survey, IrLanguage language);
bool prelude_has_exceptions(const Survey *survey);
