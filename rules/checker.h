// Applies the rules to functions and to a model's steps, and keeps their findings.
#pragma once

#include "rules/rule.h"

typedef struct Checker Checker;

// `rules` ends with NULL. The arguments must outlive the checker, and the checker its diagnostics.
Checker *checker_new(const Rule *const *rules, const RuleSettings *settings, Sources *sources);
void checker_free(Checker *checker);

void checker_check_function(Checker *checker, const IrFunction *function);

// A fresh model for one path or run, which the rules watch until the path ends and the model is freed.
Model *checker_begin_path(Checker *checker, KernelLibrary *kernels);
void checker_end_path(Checker *checker);
// This path passes `place` with nothing to report. Every step does as much for its own place.
void checker_visit(Checker *checker, uint64_t place);
// The call at `place` is meant to fail, as in a test.
// Only a finding that predicts `status` is withdrawn, unless that is 0.
void checker_excuse(Checker *checker, uint64_t place, int status);

// Takes in a finding that stood in another checker.
void checker_adopt(Checker *checker, Diagnostic *d);

// The diagnostics that the latest step made, and that were not made before.
const GPtrArray *checker_new_findings(const Checker *checker);

// Counts the errors and warnings so far, whether they will stand or not.
uint32_t checker_suspicions(const Checker *checker);

// The findings that stand, as Diagnostic pointers: one for each rule and span, in the order they were made.
GPtrArray *checker_findings(Checker *checker);
