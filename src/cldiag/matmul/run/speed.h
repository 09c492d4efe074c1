// Where a correct kernel's time goes, and how it compares with a plain CPU loop and with our tuned kernel.
#pragma once

#include "cldiag/matmul/diagnose/observation.h"

// In seconds, and 0 where not measured.
typedef struct {
    Shape shape;
    Times times;
    double cpu_loop, tuned_kernel;
} Timing;

typedef struct {
    LIST(Timing) timings;
    int wins_from;            // the least size from which the device beat the CPU loop, or 0
    const char *better_local; // a much faster local size, or NULL; empty for the driver's choice
    double better_by;
    Lines advice;
} Speed;

// A wrong result on the way is recorded in the sweep.
Speed speed_measure(Sweep *sweep);

static inline double times_total(Times times)
{
    return times.transfer + times.launch + times.kernel;
}
