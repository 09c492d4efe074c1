// Checks a kernel that is right in the plain form with other values of its parameters.
#pragma once

#include "cldiag/matmul/diagnose/diagnosis.h"

// `plain` has no failure, and gets the smallest one that is found. `inspector` is as for diagnose(). The
// diagnosis has no sample where nothing fails.
Diagnosis diagnose_parameters(Sweep *plain, Sweep *inspector);
