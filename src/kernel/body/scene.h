// Evaluates a kernel's formulas for a box of work-items and passes within one launch, and searches that box.
#pragma once

#include "kernel/body/launch.h"

enum { MAX_OUTCOMES = 6 };

typedef struct {
    const Launch *launch; // what is no constant in it is unknown here
    Interval item[3];     // from 0, whatever the global offset
    Interval pass[MAX_LOOP_DEPTH];
    bool is_hopeful;   // a test that varies or keeps a loop going, and cannot be decided, counts as met
    bool enters_loops; // so does that of a loop which whole groups enter or not
    // Tests of data whose outcomes are supposed, one bit for each.
    const Atom *tests[MAX_OUTCOMES];
    uint32_t test_count, outcomes;
} Scene;

// The first work-item, in the first pass of each loop.
Scene scene_new(const Launch *launch);
// All work-items and passes; where the global size is unknown, those of the first group.
Scene scene_of_all(const Launch *launch);

Interval scene_value(const Scene *scene, Number formula);
// Of this guard alone, and of the guard with all those around it.
Truth scene_passes(const Scene *scene, const Guard *guard);
Truth scene_reaches(const Scene *scene, const Guard *guard);

static inline bool scene_constant(const Scene *scene, Number formula, int64_t *constant)
{
    Interval value = scene_value(scene, formula);
    *constant = value.low;
    return value.low == value.high && value.low != INT64_MIN && value.low != INT64_MAX;
}

// Leaves out the passes that none of the work-items gets to, on the way to the guard.
void scene_trim_passes(Scene *scene, const Guard *guard);
// Looks for a work-item and passes that surely get past the guard, with the formula's value in `wanted`, and
// narrows the scene to the last such. It gives up after some hundred steps.
bool scene_search(Scene *scene, const Guard *guard, Number formula, Interval wanted);
