// Decides what to do at a branch: follow the known way, choose one, or run both weakly.
#pragma once

#include "host/interpret/symbols.h"

typedef struct {
    const IrNode *node;
    Value condition;
    const IrNode *yes, *no; // either may be NULL
    uint32_t decision;      // set to 1 + its index, where the branch becomes one
} Branch;

// TRUTH_UNKNOWN asks the caller to run both sides weakly.
Truth decide(Machine *m, Branch *branch);

// The way to take, which is recorded as a decision. `index` is as Branch.decision, and may be NULL.
uint32_t take_fork(Machine *m, Fork fork, Number tested, Freedom freedom, uint32_t *index);

// The IR_CASE at which a switch enters its body, or NULL for none. False asks for the whole body, weakly.
bool choose_case(Machine *m, const IrNode *node, Value value, const IrNode **chosen);

// An unknown index into a short table of kernels, or of their names, is a branch too. Gives the index to use.
Number choose_index(Machine *m, const IrNode *node, Value table, Number index);
