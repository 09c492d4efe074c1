// A thread that ends the worker when one file costs too much, or when cllint has gone.
#pragma once

#include <stdatomic.h>

typedef struct {
    atomic_uint request; // the number of the one in hand; 0 between requests
    atomic_uint seconds; // of processor time, that it may take
    const char *scratch; // a folder to remove on leaving, or NULL
} Watchdog;

// `watchdog` must last as long as the process.
void watchdog_start(Watchdog *watchdog);
