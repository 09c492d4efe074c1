// Explains a kernel that has failed on some shape.
#pragma once

#include "cldiag/matmul/diagnose/cause.h"
#include "cldiag/matmul/diagnose/map.h"

typedef struct {
    const Sample *smallest;
    bool under_oclgrind;   // the device's own results were right
    const char *condition; // a sentence
    const char *clause;    // the same without "Right only when"; NULL unless parameters are to blame
    Causes causes;
    Lines observations;
    ErrorMap map;
} Diagnosis;

// `inspector` is Oclgrind's sweep, or NULL. It is the same as `failed` where only Oclgrind found a fault.
// `of_params` is NULL, or the values of the parameters with which all these failures go away.
Diagnosis diagnose(Sweep *failed, Sweep *inspector, const char *of_params);
