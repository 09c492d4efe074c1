// Places each command of a process on the host's clock, and finds the gaps in which a device had nothing to
// do.
#pragma once

#include "model/step.h"
#include "trace/records.h"

typedef struct Schedule Schedule;

// In nanoseconds.
typedef struct {
    uint64_t start, end;
    bool is_measured; // else it is modelled on others like it
    uint64_t cost; // the longer of that duration and of its call, less the call's wait for earlier commands
} Slot;

// Who is counted of the gap before a command.
typedef struct {
    uint64_t *idle;
    uint64_t *wait_cost,
        wait_time; // of a needless wait before it, which cost no more than it lasted; may be NULL
} Blame;

typedef struct {
    uint64_t span, idle; // from each device's first command to its last
    bool is_estimated;
} DeviceUse;

// Adds to `use`, and to the counters of each Blame, until it is freed.
Schedule *schedule_new(DeviceUse *use);
void schedule_free(Schedule *schedule);

// For a call that has enqueued a command. `work` is its bytes or its work-items.
Slot schedule_add(Schedule *schedule, const Call *call, const TraceCall *recorded, uint64_t work,
                  Blame blame);
// For a call of ACTION_WAIT.
void schedule_wait(Schedule *schedule, const Call *call, const TraceCall *recorded);
