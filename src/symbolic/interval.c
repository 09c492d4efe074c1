#include "symbolic/interval.h"

static bool is_infinite(int64_t bound)
{
    return bound == INT64_MIN || bound == INT64_MAX;
}

static int64_t negated(int64_t bound)
{
    return is_infinite(bound) ? ~bound : -bound;
}

static int64_t magnitude(Interval interval)
{
    return MAX(negated(interval.low), interval.high);
}

Interval interval_of_width(uint64_t bytes, bool is_signed)
{
    if (bytes == 0 || bytes >= sizeof(int64_t))
        return is_signed ? ANY_INTEGER : interval_from(0);
    int64_t half = INT64_C(1) << (8 * bytes - 1);
    return is_signed ? (Interval){-half, half - 1} : (Interval){0, 2 * half - 1};
}

static Interval multiply_bounds(int64_t a, int64_t b)
{
    int64_t product;
    if (a && b && (is_infinite(a) || is_infinite(b) || __builtin_mul_overflow(a, b, &product)))
        return interval_of((a < 0) == (b < 0) ? INT64_MAX : INT64_MIN);
    return interval_of(a * b);
}

Interval interval_mul(Interval a, Interval b)
{
    if (a.low == a.high && b.low == b.high)
        return multiply_bounds(a.low, b.low);
    if (a.low >= 0 && b.low >= 0)
        return (Interval){multiply_bounds(a.low, b.low).low, multiply_bounds(a.high, b.high).high};
    return interval_hull(interval_hull(multiply_bounds(a.low, b.low), multiply_bounds(a.low, b.high)),
                         interval_hull(multiply_bounds(a.high, b.low), multiply_bounds(a.high, b.high)));
}

static int64_t divide_bound(int64_t bound, int64_t divisor)
{
    return is_infinite(bound) ? bound : bound / divisor;
}

// No run divides by zero and goes on, so that divisor is left out.
Interval interval_div(Interval a, Interval b)
{
    if (b.low < 0)
        return (Interval){negated(magnitude(a)), magnitude(a)};
    int64_t least = MAX(b.low, 1), most = MAX(b.high, 1);
    return (Interval){divide_bound(a.low, a.low < 0 ? least : most),
                      divide_bound(a.high, a.high < 0 ? most : least)};
}

Interval interval_mod(Interval a, Interval b)
{
    int64_t most = is_infinite(magnitude(b)) ? INT64_MAX : MAX(magnitude(b), 1) - 1;
    return (Interval){CLAMP(a.low, negated(most), 0), CLAMP(a.high, 0, most)};
}
