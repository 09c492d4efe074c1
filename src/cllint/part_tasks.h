// Evaluates the parts of all configurations on threads. A part whose outcome is in the cache is not
// evaluated.
#pragma once

#include "cllint/outcome.h"
#include "cllint/pass.h"
#include "host/analysis.h"

typedef struct Evaluation Evaluation;

typedef struct {
    Evaluation *evaluation;
    const Part *part;
    Arena arena;
    Reach *reach;
    uint64_t premises;
    DependencyLog *dependencies;
    Outcome outcome;
    bool is_focused;
} Task;

// Of one configuration.
struct Evaluation {
    const Pass *pass;
    const RuleSettings *settings;
    const Analysis *analysis;
    Catalogue *catalogue;
    Task *tasks; // one for each part
    // The merged results of the tasks so far.
    DependencyLog *dependencies;
    Checker *checker;
    Reach *reach;
};

// The last part of each is the code that the others share, and runs after them.
void evaluate_parts(Evaluation *evaluations, uint32_t count);
void task_clear(Task *task);

// Of the settings that cached findings depend on.
uint64_t hash_settings(const Pass *pass, const RuleSettings *settings);
