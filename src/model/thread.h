// The program's threads, and which calls of one come before those of another.
#pragma once

#include "model/step.h"

// Whoever feeds the model keeps these up, by a clock of its own that counts calls. They outlive the model.
typedef struct Thread {
    const struct Thread *parent; // NULL for the first, and in a run
    const Site *started;         // NULL where unknown
    uint64_t started_at;
    uint64_t now; // the time of its present call
    // When it last unlocked, signalled or was joined; and when it last locked, waited or joined.
    uint64_t released_at, acquired_at;
    uint32_t locks;     // that it holds
    uint64_t locked_at; // when it took the first of those
    bool is_ordered;    // it has been joined, or has waited or synchronised in some way other than by a lock
    bool is_team;       // stands for all the threads of an OpenMP region
    bool has_number;    // it has asked which of those it is
    Span at_exit;    // while it runs a static destructor or an atexit handler: where the source sets that up
    bool is_exiting; // that was set up before the driver was loaded, and so runs after the driver's own
} Thread;

// A call that has been made.
typedef struct {
    const Site *site; // NULL for none
    const Thread *thread;
    uint64_t time;
} PastCall;

static inline PastCall past_call(const Call *call)
{
    return (PastCall){call->site, call->thread, call->thread ? call->thread->now : 0};
}

// Whether another thread made the past call, and nothing keeps it from running at the same time as this one.
bool is_concurrent(PastCall past, const Call *call);
