// What the rules can compare an argument or a launch with.
#pragma once

#include "model/step.h"
#include "report/coverage.h"

// For a call of ACTION_SET_ARG or ACTION_LAUNCH, before the model has it. The site is that of the call
// itself, and its texts last as long as the kernel library.
KernelSite comparison_of(const Call *call);
