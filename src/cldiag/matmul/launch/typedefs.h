// Finds out which numbers the typedefs in a kernel's signature stand for. For use in a child process only.
#pragma once

#include "cldiag/matmul/launch/signature.h"
#include "cldiag/matmul/launch/spec.h"
#include "cldiag/session.h"

// The spec has a source, which this device has built.
void typedefs_resolve(const Session *session, const KernelSpec *spec, KernelSignature *signature);
