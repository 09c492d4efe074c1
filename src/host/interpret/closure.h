// The values that a lambda takes along. What it captures by reference is found in the frames around it.
#pragma once

#include "host/interpret/machine.h"

typedef struct {
    const IrVar *var;
    HostBlock *block;
} Capture;

struct Closure {
    uint32_t count;
    Capture captures[];
};

// The value of a lambda's IR_FUNCTION. Its number tells which closure it has.
Value evaluate_lambda(Machine *m, const IrNode *node);
// NULL for any value but a lambda that took something along.
const Closure *closure_of(const Machine *m, Value function);
// The closure's own copy of the variable, or NULL. The closure may be NULL.
HostBlock *captured_block(const Closure *closure, const IrVar *var);
