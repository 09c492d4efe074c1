// The checks of `transfer-size` that hold a run of bytes against a buffer or against host memory.
#pragma once

#include "model/range.h"
#include "rules/memory/extents.h"

// "the read", "the new buffer".
const char *transfer_phrase(RuleContext *ctx, const Call *call);

// Each reports at `span`, and tells whether it did.
bool check_buffer_bounds(RuleContext *ctx, const Call *call, const BufferSide *side, Range range, Span span);
bool check_host_bounds(RuleContext *ctx, const Call *call, Value pointer, Number size, Span span);
