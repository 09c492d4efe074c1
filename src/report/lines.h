// The lines around an offset, and the lines that edits change.
#pragma once

#include "base/source.h"
#include "report/diagnostic.h"

uint32_t line_begin(Slice file, uint32_t offset);
// Where the line end begins, be it "\n" or "\r\n".
uint32_t line_finish(Slice file, uint32_t offset);
uint32_t next_line(Slice file, uint32_t offset);
// Removes the first line from `text`, and gives it with its line end.
Slice take_line(Slice *text);
uint32_t count_lines(Slice text);
// Gives `offset` itself where no comment begins there.
uint32_t skip_comment(Slice text, uint32_t offset);

// Whole lines of a file, and those that take their place.
typedef struct {
    Slice removed, added;
} Change;

typedef LIST(Change) Changes;

// By file and offset. Edits at one offset keep their order, but for an insertion, which goes first.
void edits_sort(Edit *edits, uint32_t count);
// The edits are sorted, lie in `file` and do not overlap.
Changes changes_of(Arena *arena, Slice file, const Edit *edits, uint32_t count);
