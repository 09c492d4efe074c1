// Records what only the driver knows, so that a trace can be checked where that driver is not.
#pragma once

#include "layer/layer.h"

enum { FACTS_MAX_DEVICES = 64 };

// Asks about whatever the call has just made, found or failed to build.
void facts_record(Intercepted *call);

void facts_log(const void *handle, cl_uint name, uint64_t number, const char *text);

// Returns the count.
size_t facts_devices_of(cl_context context, cl_device_id devices[FACTS_MAX_DEVICES]);
