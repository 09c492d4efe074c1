// What the calls of one line came to, and the changes to it that would save time.
#pragma once

#include "report/run.h"
#include "trace/records.h"

typedef struct {
    uint64_t count, bytes, nanoseconds;
} Tally;

// A function, as one line calls it for one caller.
typedef struct {
    Span span, caller;
    const ApiFunction *function;
    uint64_t first; // the number of its first call

    const char *direction; // NULL unless it moves data
    bool is_upload;
    Tally moved;
    uint64_t timed, idle_before;
    Tally proved, guessed; // repeats: see Likeness
    bool is_refuted;
    Tally pageable;
    TransferTimes usual; // what a transfer of its mean size takes from each kind of memory; 0 where unknown
    const void *device;  // of its latest transfer

    Tally needless_waits, builds;
} Line;

static inline void tally_add(Tally *tally, uint64_t bytes, uint64_t nanoseconds)
{
    *tally = (Tally){tally->count + 1, tally->bytes + bytes, tally->nanoseconds + nanoseconds};
}

// savings.c
void line_apply_rates(Line *line, const TraceRates *rates);
void line_add_savings(const Line *line, RunSummary *run);
