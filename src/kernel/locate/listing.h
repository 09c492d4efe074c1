// A program's source put together from its literals and files, and the way back from it to them.
#pragma once

#include "kernel/locate/finder.h"
#include "value/text.h"

// Stands in a listing for an unknown part of a declaration, a statement or a macro.
#define GAP_NAME "unknown__text"

typedef struct {
    uint32_t offset;
    const char *file;      // the part is this file, or
    const IrNode *literal; // this IR_STRING, or neither
    uint32_t origin;       // where in those it begins
} ListingPart;

typedef struct Listing {
    const char *name;     // interned: the file, where it is one file, and else a made-up one
    const char *shown_as; // for a run, whose sources are in no file: the name of an overlay. Else NULL
    const struct SourceOrigin *origin; // the files that such a source came from, or NULL
    const char *text;                  // terminated
    size_t length;
    LIST(ListingPart) parts;
    bool has_gaps;
    const char *missing_path; // for people: the first file that was not found, or NULL
    size_t compiled_nodes;    // of IR, in all its builds so far
} Listing;

// The piece of a file must have a path that finder_find_file() gave, in `bytes`, or none there if it gave
// none.
Listing listing_new(Arena *arena, Sources *sources, const char *folder, const TextPiece *pieces,
                    uint32_t count);

// Where the user wrote what lies at `span`. A span in an included file is that already.
Span listing_origin(const Listing *listing, Span span);
// The place of some of the bytes of an IR_STRING.
Span literal_span(const IrNode *literal, uint32_t begin, uint32_t end);
