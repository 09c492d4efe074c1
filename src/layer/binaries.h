// Records what can be learned of programs that are made from binaries, and of their kernels.
#pragma once

#include "layer/layer.h"

// Each takes a call that has succeeded: one that makes a program from no source, and clGetProgramInfo.
void binaries_describe_program(Intercepted *call);
void binaries_note_query(Intercepted *call);

void binaries_describe_kernel(cl_kernel kernel);
