// The type of each clGet*Info query's result. The rows are in info.def.
#pragma once

#include "api/api.h"

#include <stddef.h>

typedef enum {
    INFO_PLATFORM = HANDLE_PLATFORM,
    INFO_DEVICE = HANDLE_DEVICE,
    INFO_CONTEXT = HANDLE_CONTEXT,
    INFO_QUEUE = HANDLE_QUEUE,
    INFO_MEM = HANDLE_MEM,
    INFO_PROGRAM = HANDLE_PROGRAM,
    INFO_INTEGER = HANDLE_KIND_COUNT,
    INFO_REAL,
    INFO_TEXT,
    INFO_POINTER,
    INFO_RECORD,
} InfoClass;

typedef enum {
    LENGTH_ONE,
    LENGTH_THREE,
    LENGTH_SOME, // a name or a short list
    LENGTH_ANY,  // no sensible buffer is sure to hold it
} InfoLength;

typedef struct {
    ApiId function;
    int64_t value;
    const char *name;
    const char *type; // of one element
    size_t size;      // of one element, on this machine; see info_size
    InfoClass class;
    InfoLength length;
} InfoQuery;

// NULL for a value that is no query of the core API. No two functions share a value.
const InfoQuery *info_find(int64_t value);

// Of one element, where a pointer has `pointer_size` bytes.
size_t info_size(const InfoQuery *query, size_t pointer_size);

static inline HandleKind info_handle(const InfoQuery *query)
{
    return query->class < INFO_INTEGER ? (HandleKind)query->class : HANDLE_NONE;
}
