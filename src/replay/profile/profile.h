// Finds out why a run was slow: what each line moved, how long the device waited for it, and what it wasted.
#pragma once

#include "replay/handles.h"
#include "replay/profile/schedule.h"
#include "report/run.h"

typedef struct Profile Profile;

Profile *profile_new(RunSummary *run);
// Completes the summary's transfers, idle time and savings.
void profile_free(Profile *profile);

// Each process lies between these.
void profile_begin_process(Profile *profile, const Handles *handles);
void profile_end_process(Profile *profile);

// Before the model's step for any call: see Call's `same_bytes`.
void profile_compare(const Profile *profile, Call *call, const TraceCall *recorded);
// After the model's step for a call that succeeded. The slot is empty unless it has enqueued a command.
Slot profile_add(Profile *profile, const Call *call, const TraceCall *recorded);
void profile_add_rates(Profile *profile, const TraceRates *rates);

// What a transfer or a map moves. 0 for an unmap, and for an image of unknown format.
uint64_t bytes_moved(const Call *call, const TraceCall *recorded);
