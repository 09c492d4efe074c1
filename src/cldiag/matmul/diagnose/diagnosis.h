// Explains a kernel that has failed on some shape.
#pragma once

#include "cldiag/matmul/diagnose/cause.h"
#include "cldiag/matmul/diagnose/map.h"

typedef struct {
    const Sample *smallest;
    enum { FOUND_BY_DEVICE, FOUND_BY_OCLGRIND, FOUND_BY_SANITIZER } found_by;
    const char *condition; // a sentence
    const char *clause;    // the same without "Right only when"; NULL unless parameters are to blame
    Causes causes;
    Lines observations;
    ErrorMap map;
} Diagnosis;

// `inspector` is the sweep of Oclgrind or the sanitizer, or NULL. It is the same as `failed` where the
// device's own results were right.
// `of_params` is NULL, or the values of the parameters with which all these failures go away.
Diagnosis diagnose(Sweep *failed, Sweep *inspector, const char *of_params);
