// A C preprocessor. libclang's C interface has none, and an access can only be rewritten once its macros are
// expanded. The macros that the device's compiler defines are left in the text, and decide conditions only.
#pragma once

#include "sanitizer/service/tokens.h"

typedef struct {
    const char *source;
    const char *definitions; // the -D options, as directives
    const char *folder;      // where the program runs
    const GPtrArray *include_folders;
    // What the device says of a name or of a test such as "__has_builtin(x)": its text, or NULL if undefined.
    GHashTable *device_macros;
} PreprocessInput;

typedef struct {
    uint32_t offset; // in the output
    Origin origin;
} OutputToken;

typedef struct {
    const char *text;
    LIST(OutputToken) tokens;
    // The names that conditions tested and that the device was not asked about. They were taken as undefined.
    LIST(const char *) questions;
    const char *error;
    Origin error_origin;
} Preprocessed;

Preprocessed preprocess(Arena *arena, const PreprocessInput *input);

// Where the user wrote these bytes of the output.
Origin preprocessed_origin(const Preprocessed *output, uint32_t begin, uint32_t end);
