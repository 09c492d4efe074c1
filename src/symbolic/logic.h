// Conditions, choices and operations on bits. A condition is a number that is 0 or 1, and two that say the
// same of the same sum are the same number: `4 * n <= 1024` is `!(n > 256)`.
#pragma once

#include "symbolic/number.h"

typedef enum { TRUTH_NO, TRUTH_YES, TRUTH_UNKNOWN } Truth;

// Any number may stand for a condition here, as in C.
Number number_not(Number a);
Number number_truth(Number a);
Number number_and(Number a, Number b);
Number number_or(Number a, Number b);
Number number_less(Number a, Number b);
Number number_equals(Number a, Number b);
Number number_within(Number a, Interval interval);

Number number_choice(Number condition, Number yes, Number no);
Number number_max(Number a, Number b);

// ATOM_AND, ATOM_OR or ATOM_XOR.
Number number_bits(AtomKind kind, Number a, Number b);
Number number_power_of_two(Number exponent);
// What is left of the number in an integer of fewer than 8 bytes.
Number number_wrap(Number a, uint64_t bytes, bool is_signed);
