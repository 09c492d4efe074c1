// Closed ranges of integers. INT64_MIN and INT64_MAX stand for no bound, and arithmetic saturates at them.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t low, high;
} Interval;

#define ANY_INTEGER ((Interval){INT64_MIN, INT64_MAX})

static inline Interval interval_of(int64_t value)
{
    return (Interval){value, value};
}

static inline Interval interval_from(int64_t low)
{
    return (Interval){low, INT64_MAX};
}

static inline bool interval_holds(Interval interval, int64_t value)
{
    return interval.low <= value && value <= interval.high;
}

static inline bool interval_within(Interval inner, Interval outer)
{
    return outer.low <= inner.low && inner.high <= outer.high;
}

// The values of an integer type. Those of 64 unsigned bits end at INT64_MAX.
Interval interval_of_width(uint64_t bytes, bool is_signed);

static inline int64_t add_bounds(int64_t a, int64_t b, int64_t unbounded)
{
    int64_t sum;
    return a == unbounded || b == unbounded || __builtin_add_overflow(a, b, &sum) ? unbounded : sum;
}

static inline Interval interval_add(Interval a, Interval b)
{
    return (Interval){add_bounds(a.low, b.low, INT64_MIN), add_bounds(a.high, b.high, INT64_MAX)};
}

Interval interval_mul(Interval a, Interval b);
// Rounded towards zero, as in C.
Interval interval_div(Interval a, Interval b);
Interval interval_mod(Interval a, Interval b);

static inline Interval interval_hull(Interval a, Interval b)
{
    return (Interval){MIN(a.low, b.low), MAX(a.high, b.high)};
}

// Low is above high where they share nothing.
static inline Interval interval_meet(Interval a, Interval b)
{
    return (Interval){MAX(a.low, b.low), MIN(a.high, b.high)};
}
