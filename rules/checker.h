// Applies the rules to functions and to a model's steps, and keeps their findings.
#pragma once

#include "rules/rule.h"

typedef struct Checker Checker;
typedef struct Evidence Evidence; // witness/evidence.h

// `rules` ends with NULL. The arguments must outlive the checker, and the checker its diagnostics.
Checker *checker_new(const Rule *const *rules, const RuleSettings *settings, Sources *sources);
void checker_free(Checker *checker);

void checker_check_function(Checker *checker, const IrFunction *function);
// These two are for kernels with no host.
void checker_check_kernel(Checker *checker, KernelLibrary *library, const Signature *signature,
                          const Launch *launch);
void checker_check_kernel_error(Checker *checker, const Compilation *compilation, const IrError *error);

// For the evaluator's models. The evidence must outlive the checker's diagnostics.
Observer checker_observer(Checker *checker, Evidence *evidence);
// A fresh model for one process of a run, which the rules watch until it ends and the model is freed.
Model *checker_begin_path(Checker *checker, KernelLibrary *kernels);
void checker_end_path(Checker *checker);

// Takes in a finding that stood in another checker.
void checker_adopt(Checker *checker, Diagnostic *d);

// The diagnostics that the latest step made, and that were not made before.
const GPtrArray *checker_new_findings(const Checker *checker);

// The findings that stand, as Diagnostic pointers: one for each rule and span, in the order they were made.
// Ask once, at the end.
GPtrArray *checker_findings(Checker *checker);
