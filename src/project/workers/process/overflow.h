// Tells a stack that has run out from any other crash, so that the user hears of the cause.
#pragma once

// Ends the process with WORKER_OUT_OF_STACK when the main thread's stack overflows. Other faults still reach
// the handler that libclang has installed by now.
void overflow_watch(void);
