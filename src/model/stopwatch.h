// What has been enqueued since the host last read the time.
#pragma once

#include "model/command.h"

typedef struct {
    const Site
        *start; // NULL where there is no reading, or where the host has since waited for some of the work
    const Site *enqueue; // of the latest launch or transfer; may be NULL
    CommandSet command;  // that one
} Stopwatch;

const Stopwatch *model_stopwatch(const Model *model);
