// The search for hazards in one specimen of a kernel.
#pragma once

#include "kernel/body/scene.h"
#include "kernel/hazard/hazard.h"

typedef struct {
    Arena *arena;
    const Usage *usage, *general; // of the specimen, and of any launch
    const Launch *launch;         // all constants
    Hazards hazards;
    int64_t steps_left;
} Inspection;

void find_divergence(Inspection *inspection);
void find_races(Inspection *inspection);
void find_bad_accesses(Inspection *inspection);
Hazards find_slips(Arena *arena, const Signature *signature);

// Whether they are one mistake, perhaps in two specimens.
bool hazard_same(const Hazard *a, const Hazard *b);
// Keeps the first of each mistake.
void inspection_add(Inspection *inspection, Hazard hazard);
// The scene's first work-item makes the access.
Party party_of(const Scene *scene, const Access *access);
Hazard hazard_in(HazardKind kind, const Region *region);

static inline int64_t group_count(const Launch *launch, int d)
{
    return launch->global[d].constant / launch->local[d].constant;
}

// The work-items of one group, on their way to the guard. Each loop with a barrier is in its last pass.
Scene scene_of_group(const Launch *launch, const int64_t group[3], const Guard *guard);
// Steps through a box, one work-item and pass at a time. False after the last.
Scene scene_first(const Scene *box);
bool scene_next(Scene *scene, const Scene *box);

// The tests of data that a guard waits for.
typedef struct {
    const Atom *items[MAX_OUTCOMES];
    uint32_t count;
} Tests;

// False where the scene cannot pass the guard, or more than data keeps us from telling.
bool open_tests(const Scene *scene, const Guard *guard, Tests *tests);
// Whether the two work-items may get different values of that source.
bool sources_differ(const Scene *a, Number a_source, const Scene *b, Number b_source);
