// Asks a question of a launch with constants for all of its sizes.
#pragma once

#include "kernel/body/launch.h"

typedef bool SampleTest(const Launch *launch, Number size, Witness *witness, const void *data);

// Whether the test passes with constants for the launch and `size`: their own, or each set of samples.
bool sample_always(const Launch *launch, Number size, SampleTest *test, Witness *witness, const void *data);
// The same without the sample in which every symbol is least, for what takes more than one element to show.
bool sample_usually(const Launch *launch, Number size, SampleTest *test, Witness *witness, const void *data);

// Whether the host rounds a global size up, and so expects sizes that its groups do not divide.
bool launch_rounds_up(const Launch *launch);
