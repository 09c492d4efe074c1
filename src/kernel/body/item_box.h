// Evaluates a kernel's formulas for a box of work-items and passes within one launch, and searches that box.
#pragma once

#include "kernel/body/launch.h"

enum { MAX_OUTCOMES = 6 };

typedef struct {
    const Launch *launch; // what is no constant in it is unknown here
    Interval item[3];     // from 0, whatever the global offset
    Interval pass[MAX_LOOP_DEPTH];
    bool is_optimistic; // a test that varies or keeps a loop going, and cannot be decided, counts as met
    bool enters_loops;  // so does that of a loop which whole groups enter or not
    // Tests of data whose outcomes are supposed, one bit for each.
    const Atom *tests[MAX_OUTCOMES];
    uint32_t test_count, outcomes;
} ItemBox;

// The first work-item, in the first pass of each loop.
ItemBox item_box_new(const Launch *launch);
// All work-items and passes; where the global size is unknown, those of the first group.
ItemBox item_box_of_all(const Launch *launch);

Interval item_box_value(const ItemBox *item_box, Number formula);
// Of this guard alone, and of the guard with all those around it.
Truth item_box_passes(const ItemBox *item_box, const Guard *guard);
Truth item_box_reaches(const ItemBox *item_box, const Guard *guard);
// A copy of the guard, without those tests that the whole box passes: it is quicker to try on each work-item.
const Guard *item_box_open_guard(Arena *arena, const ItemBox *item_box, const Guard *guard);

static inline bool item_box_constant(const ItemBox *item_box, Number formula, int64_t *constant)
{
    Interval value = item_box_value(item_box, formula);
    *constant = value.low;
    return value.low == value.high && value.low != INT64_MIN && value.low != INT64_MAX;
}

// Leaves out the passes that none of the work-items gets to, on the way to the guard.
void item_box_trim_passes(ItemBox *item_box, const Guard *guard);
// Looks for a work-item and passes that surely get past the guard, with the formula's value in `wanted`, and
// narrows the box to the last such. It gives up after some hundred steps.
bool item_box_search(ItemBox *item_box, const Guard *guard, Number formula, Interval wanted);
