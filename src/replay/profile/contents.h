// Follows which bytes each buffer holds, by the labels that the layer gave them, to tell which transfers
// moved nothing new.
#pragma once

#include "model/step.h"
#include "trace/records.h"

enum { DISCARDED_LABELS = 256 };

typedef struct {
    GHashTable *buffers;                  // what each root holds, by the step that made it
    uint32_t discarded[DISCARDED_LABELS]; // uploads whose buffers were released unchanged
} Contents;

Contents contents_begin(void);
void contents_end(Contents *contents);

// Before the model's step for a write: sets the call's `same_bytes` where the buffer holds them.
void contents_compare(const Contents *contents, Call *call, const TraceCall *recorded);
// After each call that succeeded. True for an upload of bytes that the device had been given and that nothing
// has changed there, and for a download of the bytes that last crossed to or from that place.
bool contents_follow(Contents *contents, const Call *call, const TraceCall *recorded);
