// A file as the compiler read it, with the precompiled layers that it was read after.
#pragma once

#include "frontend/precompiled.h"
#include "frontend/prelude.h"

typedef struct {
    CXTranslationUnit tu; // NULL where the compiler could not start, or crashed
    const char *file;     // interned
    const Precompiled *layers[MAX_LAYERS];
    unsigned layer_count;
    unsigned shared_count;                     // of those that hold the project's headers
    CompilerErrors errors;                     // of the layers first
    uint32_t shared_errors[MAX_SHARED_LAYERS]; // how many there are up to the end of each shared layer
} Translation;

// A NULL text for a file that it did not read. `handle` may be NULL.
static inline Slice translation_text(const Translation *translation, const char *path, CXFile handle)
{
    Slice text = {0};
    for (unsigned i = 0; !text.text && i < translation->layer_count; i++)
        text = precompiled_text(translation->layers[i], path);
    if (!text.text && (handle || (handle = clang_getFile(translation->tu, path))))
        text.text = clang_getFileContents(translation->tu, handle, &text.length);
    return text;
}
