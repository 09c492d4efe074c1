// Checks a kernel's Usage against one launch. Each question looks for a work-item that shows the mistake.
// If the host's sizes are formulas, the mistake must show for every sample of their values.
#pragma once

#include "kernel/body/usage.h"

enum { LAUNCH_MAX_ARGS = 64 };

// In the host's numbers, any of which may be unknown.
typedef struct {
    uint32_t dimensions; // 0 where unknown. The sizes past them are 1
    bool has_local;      // false where the driver chooses
    Number global[3], local[3], offset[3];
    uint8_t alias_distance[LAUNCH_MAX_ARGS]; // to an earlier parameter with the same buffer, or 0
    uint32_t arg_count;
    Number args[LAUNCH_MAX_ARGS];
} Launch;

static inline Number launch_volume(const Number sizes[3])
{
    return number_mul(number_mul(sizes[0], sizes[1]), sizes[2]);
}

// The values of a work-item function, in a launch whose sizes are constants.
Interval launch_interval(const Launch *launch, VariableKind kind, uint32_t dimension);

typedef struct {
    const Access *access;
    bool is_exact;   // the launch was all constants, so that the numbers below are the real ones
    int64_t item[3]; // its global ids
    int64_t end;     // the byte after the last that it touches
} Witness;

// A work-item goes past the first `size` bytes of the region.
bool launch_overruns(const Launch *launch, const Region *region, Number size, Witness *witness);
// Whether the local ids alone make up the offset, so that an overrun means a group that is too large.
bool access_outgrows(const Access *access);
// The first work-item reaches before the region. Only `access` is set in the witness.
bool launch_underruns(const Launch *launch, const Region *region, Witness *witness);
// A work-item reads a __local array past the last byte that its group writes.
bool launch_underfills(const Launch *launch, const Region *array, Witness *witness);
// The kernel would write other bytes, within `size`, if the launch had the dimension.
bool launch_misses_dimension(const Launch *launch, const Region *region, Number size, uint32_t dimension,
                             Witness *witness);
// Whether a guard of the access says how far the dimension goes, as `y < height` does.
bool launch_bounds_dimension(const Launch *launch, const Access *access, uint32_t dimension);

// Whether some work-item gets past the guard, as far as the arguments tell. No sizes are needed.
bool launch_may_reach(const Launch *launch, const Guard *guard, bool on_first_pass);

// Whether the first work-item writes only at an offset, if at all. No sizes are needed.
bool launch_skips_start(const Launch *launch, const Region *region);
