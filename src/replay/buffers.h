// Follows each buffer's traffic, and the evidence for and against zero-copy, into the rows of the summary.
#pragma once

#include "model/model.h"
#include "report/run.h"
#include "trace/records.h"

typedef struct {
    RunSummary *run;
    GHashTable *living; // by object
    GHashTable *rows;
} Buffers;

// What a hint about a call would be about. It lasts while hints may come.
typedef struct {
    Object *buffer;       // pinned; may be NULL
    bool tells_of_memory; // and not only of a copy that the program asked for
} HintSubject;

Buffers buffers_begin(RunSummary *run);
void buffers_end(Buffers *buffers);

// After the model's step for a call that succeeded.
HintSubject buffers_follow(Buffers *buffers, const Call *call, const TraceCall *recorded);
void buffers_add_hint(Buffers *buffers, HintSubject subject, const char *hint);
// Before the process's model is freed.
void buffers_end_process(Buffers *buffers);
