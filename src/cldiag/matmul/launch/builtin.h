// Our own kernels, from kernels/matmul_*.cl, fitted to a device.
#pragma once

#include "cldiag/device.h"
#include "cldiag/matmul/launch/spec.h"

typedef LIST(KernelSpec) KernelSpecs;

// Every kernel that checks this device, in one type. `base` gives the seed and any --shape.
KernelSpecs builtin_specs(Arena *arena, const Device *device, Element element, const KernelSpec *base);
// The fastest kernel that we have for this shape.
KernelSpec builtin_tuned(Arena *arena, const Device *device, Element element, Shape shape);
