// The names of the constants that programs pass to OpenCL.
#pragma once

#include "api/api.h"

#include <glib.h>

// By name where the role or the key has names for it: "CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR". Else a
// number.
void append_constant(GString *text, ApiRole role, uint64_t value);
// Keys and values: "CL_QUEUE_PROPERTIES: CL_QUEUE_PROFILING_ENABLE".
void append_properties(GString *text, const uint64_t *items, uint32_t count);
void append_image_format(GString *text, uint64_t order, uint64_t type);
