// The text that the compiler reads before a host file: the large system headers that the file would come to,
// configured as the file would configure them. It depends on the file alone, and never on the cache.
#pragma once

#include "frontend/survey.h"

enum { MAX_LAYERS = 3 };

// Each layer is precompiled on top of those before it, which more files share.
typedef struct {
    const char *layers[MAX_LAYERS];
    unsigned count;
} Prelude;

// The standard headers that most files include, whether or not this one does; then OpenCL's; then the other
// large standard ones that it includes.
Prelude full_prelude(Arena *arena, const Survey *survey, IrLanguage language);
// Only what the file needs and does not reach.
Prelude least_prelude(Arena *arena, const Survey *survey, IrLanguage language);
bool prelude_has_exceptions(const Survey *survey);
