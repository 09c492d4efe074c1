// A span as users and their tools know it: a relative path, lines and columns.
#pragma once

#include "base/source.h"

typedef enum { COLUMNS_BYTES, COLUMNS_CHARACTERS, COLUMNS_UTF16 } ColumnUnit;

// From 1, and `end` is past the last character. All are 0 for a whole file.
typedef struct {
    Position begin, end;
} TextRange;

Position position_of(Sources *sources, const char *file, uint32_t offset, ColumnUnit unit);
// A span that has only a line covers that line's code.
TextRange text_range_of(Sources *sources, Span span, ColumnUnit unit);

// Both are absolute. A path that shares no folder with `folder` stays absolute.
char *path_relative(const char *folder, const char *path);
// "src/a.c:12:5", printable, with as much of that as is known.
char *location_text(Sources *sources, const char *folder, Span span, ColumnUnit unit);
