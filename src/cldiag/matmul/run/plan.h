// The shapes that a check tries before anything has failed.
#pragma once

#include "cldiag/matmul/launch/spec.h"

// Each gives a new array of Shapes that the spec allows, roughly the smaller ones first. Shapes may repeat.
GArray *plan_small(const KernelSpec *spec);
GArray *plan_large(const KernelSpec *spec);
// A handful, for a device that takes a microsecond for each product.
GArray *plan_for_simulator(const KernelSpec *spec);

// Large in every dimension at once.
Shape plan_largest(const KernelSpec *spec);
