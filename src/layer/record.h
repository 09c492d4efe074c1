// Writes a call to the log: its arguments before the driver sees them, and its answers after.
#pragma once

#include "layer/layer.h"

// False where nothing can be recorded.
bool record_call(Intercepted *call);
void record_outcome(const Intercepted *call);
// Where the time on the device belongs, for a function that has one.
uint64_t record_device_time_offset(const Intercepted *call);
