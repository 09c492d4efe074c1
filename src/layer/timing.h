// Measures when calls are made, and how long commands take on the device.
#pragma once

#include "layer/layer.h"

typedef enum {
    TIMING_NONE,    // the program's queues are left alone
    TIMING_SAMPLED, // some commands, and the calls that may be slow
    TIMING_FULL,    // every command and every call
} TimingMode;

extern TimingMode timing_mode;

void timing_start(void);
// Ends the open record of a call that is timed with its CallDetails, and sets `began` and `details`.
bool timing_log_details(Intercepted *call);
// Stands in for forward().
void timing_forward(Intercepted *call);
