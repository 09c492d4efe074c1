// Queues and events.
#pragma once

#include "model/command.h"

typedef struct Queue {
    Object *device; // NULL where unknown
    bool has_properties;
    uint64_t properties; // CL_QUEUE_*; 0 where unknown
    CommandSet pending;
} Queue;

typedef struct Event {
    Object *queue; // NULL for a user event, and where unknown
    bool is_user;
    bool is_status_set; // by clSetUserEventStatus
    CommandSet command; // empty once it is complete, or may be
} Event;
