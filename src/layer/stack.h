// Who made a call.
#pragma once

#include "layer/python.h"

// The number of the record that lists the callers of the function whose frame this is, and which returns to
// `caller`. Writes that record if it is new. Needs the log's lock.
uint64_t stack_record(const void *frame, Word caller, const Script *script);
