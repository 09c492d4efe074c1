// Puts the sanitizer between the recorder and the driver, and logs what it finds.
#pragma once

#include "layer/layer.h"
#include "sanitizer/runtime/sanitizer.h"

// Gives the table as it is where cldiag has not asked for the sanitizer.
const cl_icd_dispatch *sanitizing_wrap(const cl_icd_dispatch *table);

// Stands in for `perform`, which it calls.
void sanitizing_perform(Intercepted *call, void (*perform)(Intercepted *call));

extern bool is_sanitizing;
