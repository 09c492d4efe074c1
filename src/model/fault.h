// A fault that the sanitizer saw in a running kernel, with its places in the user's files.
#pragma once

#include "base/span.h"
#include "trace/fault.h"

typedef struct KernelFault {
    const Fault *seen;
    Span access, other;  // the first is the launch's where the kernel's line is unknown
    Span declared, made; // of the object; either may be nowhere
} KernelFault;
