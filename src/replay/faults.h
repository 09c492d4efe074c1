// Hands the sanitizer's faults to the rules, and sums up what it checked.
#pragma once

#include "report/coverage.h"
#include "report/run.h"
#include "rules/checker.h"
#include "trace/fault.h"

typedef struct {
    Checker *checker;
    KernelLibrary *kernels;
    RunSummary *run;
    Coverage *coverage;
    GHashTable *listings; // of this process's programs, by number
    GHashTable *counted;  // a text for each kernel and gap that is counted
    GPtrArray *predicted; // the findings that came from calls
    GArray *seen;         // and those that came from faults
} Faults;

Faults faults_begin(Checker *checker, KernelLibrary *kernels, RunSummary *run, Coverage *coverage);
void faults_end(Faults *faults);

// The sites are those of the fault's marks, and any but the launch may be NULL.
void faults_report(Faults *faults, Model *model, const Fault *fault, const Site *launch, const Site *build,
                   const Site *made);
void faults_add_coverage(Faults *faults, const KernelCoverage *coverage, const Site *launch);
// After the rules have seen a call.
void faults_note_call(Faults *faults, const Call *call);
