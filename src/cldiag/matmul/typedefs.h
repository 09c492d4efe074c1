// Finds out which numbers the typedefs in a kernel's signature stand for. For use in a child process only.
#pragma once

#include "cldiag/matmul/recipe.h"
#include "cldiag/matmul/signature.h"
#include "cldiag/session.h"

// The recipe has a source, which this device has built.
void typedefs_resolve(const Session *session, const Recipe *recipe, KernelSignature *signature);
