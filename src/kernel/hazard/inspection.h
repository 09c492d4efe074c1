// The search for hazards in one concrete launch of a kernel.
#pragma once

#include "kernel/body/item_box.h"
#include "kernel/hazard/hazard.h"

typedef struct {
    Arena *arena;
    const Usage *usage, *general; // of the concrete launch, and of any launch
    const Launch *launch;         // all constants
    Hazards hazards;
    int64_t steps_left;
    Arena *scratch;
} Inspection;

void find_divergence(Inspection *inspection);
void find_races(Inspection *inspection);
void find_bad_accesses(Inspection *inspection);
Hazards find_slips(Arena *arena, const Signature *signature);

// Whether they are one mistake, perhaps in two concrete launches.
bool hazard_same(const Hazard *a, const Hazard *b);
// Keeps the first of each mistake.
void inspection_add(Inspection *inspection, Hazard hazard);
// The box's first work-item makes the access.
Party party_of(const ItemBox *item_box, const Access *access);
Hazard hazard_in(HazardKind kind, const Region *region);

static inline int64_t group_count(const Launch *launch, int d)
{
    return launch->global[d].constant / launch->local[d].constant;
}

// The work-items of one group, on their way to the guard. Each loop with a barrier is in its last pass.
ItemBox item_box_of_group(const Launch *launch, const int64_t group[3], const Guard *guard);
// Steps through a box, one work-item and pass at a time. False after the last.
ItemBox item_box_first(const ItemBox *box);
bool item_box_next(ItemBox *item_box, const ItemBox *box);

// The tests of data that a guard waits for.
typedef struct {
    const Atom *items[MAX_OUTCOMES];
    uint32_t count;
} Tests;

// False where the box cannot pass the guard, or more than data keeps us from telling.
bool open_tests(const ItemBox *item_box, const Guard *guard, Tests *tests);
// Whether the two work-items may get different values of that source.
bool sources_differ(const ItemBox *a, Number a_source, const ItemBox *b, Number b_source);
