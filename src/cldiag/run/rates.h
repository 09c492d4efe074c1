// Measures, after the run, how much faster a device moves pinned memory than pageable memory.
#pragma once

#include "trace/records.h"

// Adds the rows for the device that `rates` names. It adds none where that device cannot be found or used.
void rates_measure(TraceRates *rates);
