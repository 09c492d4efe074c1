// The events of the commands that are being timed. Each is held until its times are in the log.
#pragma once

#include "layer/layer.h"

unsigned samples_count(void);
// Takes a reference to the event of the call's command.
void samples_add(cl_event event, const Intercepted *call);
// Finishes samples, oldest first, until it has met so many whose commands have not ended.
void samples_collect(unsigned patience);
// The program is about to release the event, which may be any.
void samples_before_release(cl_event event);
// Lets go of the event, whether or not its command has ended.
void samples_drop(cl_event event);
