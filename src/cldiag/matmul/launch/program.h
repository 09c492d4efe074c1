// Makes the kernel that a spec names, from a binary or from source. For use in a child process only.
#pragma once

#include "cldiag/matmul/launch/spec.h"
#include "cldiag/session.h"

enum { PROGRAM_PREFIX_LINES = 1 }; // the #line that is put before the source

// A device that takes the binary runs that, and any other the source. Fails the job where neither works.
cl_kernel program_make_kernel(const Session *session, const KernelSpec *spec, bool *from_binary);
// Builds the spec's source with more text after it, as session_build does.
cl_program program_build_with(const Session *session, const KernelSpec *spec, const char *more, char **log);
