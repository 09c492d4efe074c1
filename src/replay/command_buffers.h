// Commands that the program records in a command buffer, to run them later and any number of times.
#pragma once

#include "replay/handles.h"

// Has the model forget the contents of the memory that the command uses. Gives the call that the rules are to
// check: `recorded` itself, or for a kernel a launch on an unknown queue, which is kept in `room`.
const TraceCall *command_buffer_follow(Handles *handles, const TraceCall *recorded, TraceCall *room);
