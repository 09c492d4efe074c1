// Rounding, and clocks.
#pragma once

#include <stdint.h>
#include <time.h>

static inline int64_t ceil_div(int64_t x, int64_t step)
{
    return x / step + (x % step > 0);
}

static inline int64_t round_up(int64_t x, int64_t step)
{
    return ceil_div(x, step) * step;
}

// GLib's clocks stop at microseconds.
static inline double clock_seconds(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}
