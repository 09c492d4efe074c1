// Reads large libraries, and the project's headers that many files include, ahead of a file, so that they can
// be precompiled once. That moves them past whatever the file includes before them, and is done only where
// nothing shows that the order matters.
#pragma once

#include "frontend/translation.h"

// Chooses as many of the request's layers, up to `most`, as leave the branch of every #if as it was. With a
// count of 0 there is nothing to clear.
Sharing sharing_new(Arena *arena, const ParseRequest *request, const Survey *survey, unsigned most);
void sharing_clear(Sharing *sharing);

// Whether a layer can stand where it does, now that its inputs and errors are known.
bool libraries_fit(const Sharing *sharing, const Precompiled *precompiled);
bool shared_layer_fits(const Sharing *sharing, unsigned layer, const Precompiled *precompiled);
// Whether the file's errors may come from the order of its headers.
bool sharing_may_have_harmed(const Translation *translation);

// The compiler lists no declaration of a precompiled header. So a layer of C++ is one `extern "C++"` block,
// and the file is given a name for a type in it, which leads there.
const char *shared_layer_text(Arena *arena, const Sharing *sharing, unsigned layer, const char *guesses_file);
const char *shared_layer_anchors(Arena *arena, unsigned count);
// The block, or else `declaration` itself.
CXCursor shared_layer_behind(CXCursor declaration);
