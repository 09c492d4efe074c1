// A kernel that may be one of several definitions is taken for those that its arguments fit best.
#pragma once

#include "model/kernel.h"

// Before the rules see a call of ACTION_SET_ARG. Where it fits no candidate, the kernel's signature is one
// that shows why.
void candidates_prepare(Kernel *kernel, const Call *call);
// Once the arguments have changed.
void candidates_narrow(Kernel *kernel);

ArgShape arg_shape(const Call *call);
bool argument_fits(const Signature *signature, uint32_t index, ArgShape shape, Number size);
