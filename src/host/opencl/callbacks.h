// Code that runs beside the path, in a callback or a thread, and so may complete a user event at any time.
#pragma once

#include "host/interpret/machine.h"

// The program hands `callback` to OpenCL or to a library, which may call it from another thread.
void note_callback(Machine *m, Value callback);
// The handle is stored in `block`.
void note_user_event_holder(Machine *m, Object *object, const HostBlock *block);
