// One cause is one finding. Suppressions, baselines and fixes deal with each place, and only reports with
// causes.
#pragma once

#include "base/source.h"
#include "report/diagnostic.h"

// The diagnostics, less those that repeat an earlier one, which gets a NOTE_REPEAT for each and a count.
GPtrArray *merge_repeats(Sources *sources, const GPtrArray *diagnostics);
