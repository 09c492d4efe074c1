// Stretches of bytes, in a buffer or in a host block.
#pragma once

#include "symbolic/number.h"

typedef struct {
    Number offset, size; // either may be unknown
} Range;

static inline Number range_end(Range range)
{
    return number_add(range.offset, range.size);
}

// Whether the range is certainly all of something of that size.
bool range_covers(Range range, Number whole);
// Whether the range certainly ends beyond something of that size. A symbol of the offset alone may be 0.
bool range_overruns(Range range, Number whole);
// Whether two ranges in something of that size certainly share a byte.
bool ranges_meet(Range a, Range b, Number whole);
