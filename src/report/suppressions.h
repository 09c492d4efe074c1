// Comments that silence findings: cllint-disable-line, cllint-disable-next-line and cllint-disable-file.
#pragma once

#include "base/source.h"

// One name of one comment.
typedef struct {
    // A rule or a group; "" where the comment names none, and NULL where it is no known form.
    const char *name;
    Span span;           // the name, or else the comment
    Span removal;        // what to delete to be rid of it
    uint32_t begin, end; // the part of the file that it covers
    bool is_used;
} Suppression;

typedef LIST(Suppression) Suppressions;

// `text` is the content of `file`, and ends with a NUL.
Suppressions suppressions_scan(Arena *arena, const char *file, Slice text);
