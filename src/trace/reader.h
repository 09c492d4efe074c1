// Reads a trace, one record at a time and in constant memory. It is safe on any bytes.
#pragma once

#include "trace/records.h"

#include <stdio.h>

typedef struct TraceReader TraceReader;

typedef enum {
    TRACE_RECORD,
    TRACE_ENDED,
    TRACE_TRUNCATED, // every whole record has been given
    TRACE_REFUSED,   // see the error
} TraceStatus;

// The stream stays the caller's.
TraceReader *trace_reader_new(FILE *stream);
void trace_reader_free(TraceReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceReader, trace_reader_free)

// The record lasts until the next call. The first is a run; stacks, calls, facts and hints follow a process,
// and a call's stack and a hint's call have come before them. Declarations, and kinds from later releases,
// are not given.
TraceStatus trace_read(TraceReader *reader, TraceRecord *record, GError **error);
