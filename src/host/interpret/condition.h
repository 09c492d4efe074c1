// Comparisons, and what the choices of a path imply about its symbols. This only ever decides branches:
// rules see the symbols, and never a value that a path merely supposed.
#pragma once

#include "host/interpret/machine.h"
#include "symbolic/logic.h"

// Each gives 0, 1, or a symbol that remembers its meaning.
Number number_compare(Machine *m, IrOp op, Number a, Number b);
Number logical_not(Machine *m, Number a);
Number logical_and(Machine *m, Number a, Number b);

// Whether the number is other than 0.
Truth truth_of(Machine *m, Number number);
void assume(Machine *m, Number condition, bool holds);
// Whether the path has supposed anything about the number.
bool is_constrained(const Machine *m, Number number);
Number fresh_at_least(Machine *m, int64_t least);

// The quotient of a floating-point division, and its integer ceiling or floor.
Number real_quotient(Machine *m, Number a, Number b);
Number round_real(Machine *m, Number real, bool upwards);
