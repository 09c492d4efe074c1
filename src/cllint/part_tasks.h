// Evaluates the parts of one configuration on threads. A part whose outcome is in the cache is not evaluated.
#pragma once

#include "cllint/outcome.h"
#include "cllint/pass.h"
#include "host/analysis.h"

#include <stdatomic.h>

typedef struct {
    const Part *part;
    Arena arena;
    Reach *reach;
    uint64_t premises;
    DependencyLog *dependencies;
    Outcome outcome;
    bool is_focused;
} Task;

typedef struct {
    const Pass *pass;
    const RuleSettings *settings;
    const Analysis *analysis;
    Catalogue *catalogue;
    // The merged results of the tasks so far.
    DependencyLog *dependencies;
    Checker *checker;
    Reach *reach;
    GHashTable *done; // the tasks of earlier configurations, by their premises
    atomic_uint started;
} Evaluation;

// The last task is the code that the others share, and runs after them.
void evaluate_parts(Evaluation *evaluation, Task *tasks, uint32_t count);
void task_clear(Task *task);

// Of the settings that cached findings depend on.
uint64_t hash_settings(const Pass *pass, const RuleSettings *settings);
