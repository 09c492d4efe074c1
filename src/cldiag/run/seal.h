// Makes one trace, which any machine can check, of the logs that the program's processes left in a folder.
#pragma once

#include "cldiag/run/launch.h"

#include <stdio.h>

// Removes each log once it is in the trace. `executable` is the file of `command`, and `orphans` names the
// processes that are still running. False where a log stops early, or cannot be read.
bool seal(const char *folder, const char *command, const char *executable, const Launched *program,
          const GPtrArray *orphans, FILE *trace);
