// Finds the files that a running program's kernel source came from: kernel files, or strings in its host
// code.
#pragma once

#include "kernel/locate/finder.h"

typedef struct OriginIndex OriginIndex;
typedef struct SourceOrigin SourceOrigin;

OriginIndex *origin_index_new(void);
void origin_index_free(OriginIndex *index);

// Looks at the anchors, around them, and in the folder of the run. NULL where too little of the text is
// found.
const SourceOrigin *origin_find(Arena *arena, OriginIndex *index, const Finder *finder,
                                const Anchors *anchors, Slice text);

// Where these bytes of the text were written; nowhere if their start was not found.
Span origin_span(const SourceOrigin *origin, uint32_t begin, uint32_t end);
