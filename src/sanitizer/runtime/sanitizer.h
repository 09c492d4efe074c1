// The part of the sanitizer that runs in the program's process. It needs libc alone.
//
// The program's own programs and kernels stay as they are, and answer its queries. Each has a rewritten twin,
// which is launched in its place.
#pragma once

#include "trace/fault.h"

#include <CL/cl_icd.h>

typedef struct {
    unsigned checks;
    const char *folder; // the service's
    CallMark (*mark_call)(void);
    // These are called one at a time, and must not call OpenCL.
    void (*on_fault)(const Fault *fault);
    void (*on_coverage)(const KernelCoverage *coverage);
} SanitizerHost;

// Gives the table to call in place of `next`. A process has one sanitizer.
const cl_icd_dispatch *sanitizer_wrap(const cl_icd_dispatch *next, const SanitizerHost *given);

// The program calls this function of an extension, which does not pass through the table.
void sanitizer_note_extension(const char *name);

// Tells the faults of the launches that have ended. Call it after each call that waits.
void sanitizer_collect(void);
