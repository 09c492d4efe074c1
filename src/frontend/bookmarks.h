// The compiler lists no declaration of a precompiled header, and C has no block to put around them. So a
// shared layer of C keeps the places of those that the lowering may want.
#pragma once

#include "frontend/compiler.h"

typedef struct {
    const char *path; // interned
    uint32_t offset;
} Bookmark;

typedef LIST(Bookmark) Bookmarks;

// False where a place would not lead back to its declaration, as when one macro makes several.
bool bookmarks_list(CXTranslationUnit layer, Arena *arena, Bookmarks *bookmarks);
// `tu` was read after their layer.
void bookmarks_visit(CXTranslationUnit tu, Bookmarks bookmarks, CXCursorVisitor visit, void *data);
