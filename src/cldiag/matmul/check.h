// The whole check of one kernel on one device.
#pragma once

#include "cldiag/matmul/diagnose/diagnosis.h"
#include "cldiag/matmul/run/speed.h"

typedef struct {
    int timeout;
    bool oclgrind, sanitizer, timing;
} CheckOptions;

// All of it lives in an arena.
typedef struct {
    const Device *device;
    const char *kernel; // its name
    Types types;
    Result result;
    const char *reason; // for RESULT_SKIP
    const char *inferred;
    bool from_binary;
    Samples samples;
    Lines varied; // the names of the parameters that were
    unsigned varied_trials;
    const char *caution; // NULL, or a way to misuse a kernel that passes
    unsigned inspected;  // the shapes that ran under Oclgrind
    unsigned sanitized;  // and under the sanitizer
    Lines gaps;          // what could not be checked
    Diagnosis diagnosis; // for RESULT_FAIL, as is the command
    const char *command;
    Speed speed;
} Check;

Check check_kernel(Arena *arena, const Device *device, const KernelSpec *spec, CheckOptions options);
// "pass", "fail" or "skipped".
const char *result_name(Result result);
// The longest side along each dimension among the shapes that passed.
Shape check_reach(const Check *check);
