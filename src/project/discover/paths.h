// What a path says by itself. Paths here are absolute and canonical.
#pragma once

#include "base/path.h"

#include <stddef.h>

typedef enum {
    FILE_OTHER,
    FILE_C,
    FILE_CXX,
    FILE_HEADER,
    FILE_CXX_HEADER,
    FILE_KERNEL,
    FILE_TEXT,
    FILE_FOREIGN
} FileKind;

// By the extension. FILE_TEXT is what may be included or loaded, and is never parsed by itself.
// FILE_FOREIGN is code in another language, or a pattern for a source file.
FileKind path_kind(const char *path);

// Where the compiler looks for <headers>, up to NULL.
extern const char *const system_include_folders[];
bool path_is_system(const char *path);

static inline bool kind_is_source(FileKind kind)
{
    return kind == FILE_C || kind == FILE_CXX;
}

static inline bool kind_is_header(FileKind kind)
{
    return kind == FILE_HEADER || kind == FILE_CXX_HEADER;
}
