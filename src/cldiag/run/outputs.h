// Keeps the files that a run writes apart from those that it, or its program, reads.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Complains where the trace, or the --output among the options for cllint, would replace an input or each
// other.
bool outputs_spare_inputs(const char *trace, const GPtrArray *options, char **command,
                          const char *executable);
