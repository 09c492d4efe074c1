// Writes a trace. The caller checks the stream for errors when it closes it.
#pragma once

#include "trace/records.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    GString *block;
    size_t record; // where the open record begins in the block
    bool is_declared[API_FUNCTION_COUNT];
} TraceWriter;

TraceWriter trace_write_begin(FILE *stream, const TraceRun *run);
void trace_write_process(TraceWriter *writer, const TraceProcess *process);
void trace_write_stack(TraceWriter *writer, const TraceStack *stack);
void trace_write_missed(TraceWriter *writer, const TraceMissed *missed);
void trace_write_rates(TraceWriter *writer, const TraceRates *rates);
// A record as the layer encoded it, without its size. A function is declared before its first call.
void trace_write_encoded(TraceWriter *writer, const void *bytes, size_t size);
void trace_write_end(TraceWriter *writer);
