// A place in a source file.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    // Absolute and interned (g_intern_string), so equal paths are equal pointers. NULL for nowhere.
    const char *file;
    uint32_t begin, end; // byte offsets
    // Set, in place of the offsets, where only the line is known: a call in a running program.
    uint32_t line;
    // The code comes from a macro's body and the offsets are those of the macro's use: never edit it.
    bool in_macro;
} Span;

static inline bool span_equal(Span a, Span b)
{
    return a.file == b.file && a.begin == b.begin && a.end == b.end && a.line == b.line;
}

static inline bool span_holds(Span outer, Span inner)
{
    return outer.file == inner.file && outer.begin <= inner.begin && inner.end <= outer.end;
}

// Whether the two overlap, or one begins where the other ends.
static inline bool spans_touch(Span a, Span b)
{
    return a.file && a.file == b.file && a.begin <= b.end && b.begin <= a.end;
}

static inline Span span_before(Span span)
{
    span.end = span.begin;
    return span;
}

static inline Span span_after(Span span)
{
    span.begin = span.end;
    return span;
}

static inline bool span_editable(Span span)
{
    return span.file && !span.line && !span.in_macro;
}

// For a hash table whose keys begin with a Span.
static inline unsigned span_hash(const void *key)
{
    const Span *span = key;
    return (unsigned)(uintptr_t)span->file + span->begin * 31 + span->end;
}

static inline int span_key_equal(const void *a, const void *b)
{
    return span_equal(*(const Span *)a, *(const Span *)b);
}
