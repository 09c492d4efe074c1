// Which line is wrong when a call goes wrong inside a helper: the helper's, or that of a call of it.
#pragma once

#include "model/step.h"
#include "report/diagnostic.h"

// The chains of calls through which each OpenCL call was reached.
typedef struct CallTree CallTree;
typedef struct Chain Chain;

CallTree *call_tree_new(void);
void call_tree_free(CallTree *tree);
// NULL for a site that has no caller.
const Chain *call_tree_add(CallTree *tree, const Site *site);

typedef struct {
    Diagnostic *diagnostic;
    const Chain *chain; // may be NULL
    bool stands;
} Suspect;

// The suspects are all of one rule and span. Each that a caller brings about moves to that caller.
void assign_blame(const Suspect *suspects, uint32_t count);
