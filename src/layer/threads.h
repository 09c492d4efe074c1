// Which thread makes a call, and when that thread last did something that may order it after another.
#pragma once

#include "layer/layer.h"

// Closes a call's record with its CallThread, unless that is all zeros. Under the log's lock.
void threads_log(const Intercepted *call, bool has_details);
// The program's handlers that were set up before its first call are about to run.
void threads_note_exit(void);
