// Feeds the calls of a trace to the model that the rules watch, and sums up the run.
#pragma once

#include "replay/export/export.h"
#include "report/coverage.h"
#include "report/run.h"
#include "rules/checker.h"

#include <stdio.h>

// Fills the zeroed `run`, whose arena must outlive the kernels and the checker, and the argument sites and
// the gaps of `coverage`, and writes the files of `exports`. False, with the cause, where the trace is
// refused.
bool replay(FILE *trace, KernelLibrary *kernels, Checker *checker, Coverage *coverage, RunSummary *run,
            ExportFiles *exports, GError **error);
