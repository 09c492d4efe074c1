// The staging area, whose bytes go to the device and come back: A, B and C, each between two guard zones.
#pragma once

#include "cldiag/matmul/run/problem.h"

typedef struct {
    size_t start;       // where its first guard zone is in the staging area
    size_t guard, size; // of each zone and of the matrix's buffer, in bytes
} Region;

typedef struct {
    Region regions[MATRIX_COUNT];
    size_t size;
} StagingLayout;

typedef struct {

    bool zero_c, finite_c;          // by default C starts as poison, which is a NaN where the type has one
    bool zero_guards[MATRIX_COUNT]; // likewise
} Fill;

typedef struct {
    bool outside[MATRIX_COUNT]; // a guard zone or a gap in the buffer was written
    bool changed[MATRIX_COUNT]; // an input was written
} Damage;

// Its size is 0 where that is more than this machine can address.
StagingLayout staging_layout(const Problem *problem, bool guarded);
void staging_pack(char *staging, const StagingLayout *layout, const Problem *problem, Fill fill);
// Reads C into the problem, and marks the elements that are as they started. Spoils the staging area.
Damage staging_unpack(char *staging, const StagingLayout *layout, Problem *problem, Fill fill);

static inline size_t region_extent(Region region)
{
    return region.size + 2 * region.guard;
}
