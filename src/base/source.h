// The text of source files, read once and on first need, and the lines in it.
#pragma once

#include "base/arena.h"
#include "base/span.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Sources Sources;

typedef struct {
    const char *text; // not terminated
    size_t length;
} Slice;

typedef struct {
    uint32_t line, column; // from 1; the column counts bytes. Both are 0 where the place is unknown
} Position;

// Text that stands in for a file's content, as while fixes are tried.
typedef struct {
    const char *file; // absolute and interned
    Slice text;
} Overlay;

typedef LIST(Overlay) Overlays;

Sources *sources_new(void);
// For another thread: it gives the lender's texts, and takes no overlays. Only borrowers may use the lender
// meanwhile.
Sources *sources_borrow(Sources *lender);
void sources_overlay(Sources *sources, Overlay overlay);
void sources_free(Sources *sources);
// The paths that were asked for, in no order. The caller frees the list.
GList *sources_paths(Sources *sources);

// Each of these gives an empty slice where the file cannot be read.
Slice source_file(Sources *sources, const char *path);
Slice source_slice(Sources *sources, Span span);
// Without its line end.
Slice source_line(Sources *sources, const char *path, uint32_t line);

// Some files end their lines with "\r" alone. They are given with "\n" in its place, and so at the same
// offsets.
bool source_has_bare_returns(Sources *sources, const char *path);
// Does that to a text that ends with a zero, and tells whether it was such a one.
bool mend_bare_returns(char *text, size_t length);

Position source_position(Sources *sources, const char *path, uint32_t offset);
