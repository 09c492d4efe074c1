// Tells which uploads and downloads carry the same bytes as earlier ones. Digests stay in this process: the
// log gets only a label that equal contents share.
#pragma once

#include "layer/layer.h"

static inline bool content_is_compared(const ApiFunction *function)
{
    return function->id == API_clEnqueueWriteBuffer || function->id == API_clEnqueueReadBuffer ||
           function->id == API_clCreateBuffer || function->id == API_clCreateBufferWithProperties;
}

// After each call.
void content_follow(Intercepted *call);
