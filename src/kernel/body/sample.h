// One launch with constants for all of its sizes, and one work-item in it.
#pragma once

#include "kernel/body/launch.h"

typedef struct {
    Valuation valuation; // first, so that the rest can be found from it
    const Launch *launch;
    Number item[3]; // from 0, whatever the global offset
    enum { PASS_FIRST, PASS_LAST, PASS_ANY } pass;
} Scene;

Scene scene_new(const Launch *launch);

typedef bool SceneTest(Scene *scene, Number size, Witness *witness, const void *data);

// Whether the test passes with constants for the launch and `size`: their own, or each set of samples.
bool scene_always(const Launch *launch, Number size, SceneTest *test, Witness *witness, const void *data);
// The same without the sample in which every symbol is least, for what takes more than one element to show.
bool scene_usually(const Launch *launch, Number size, SceneTest *test, Witness *witness, const void *data);
