// The values that a call takes as handles: in an argument, in a list, or as a kernel argument.
#pragma once

#include "rules/rule.h"

typedef struct {
    const Argument *argument;
    Value value;       // the argument, or an item of it
    HandleKind wanted; // HANDLE_NONE for the value of a kernel argument, which may be anything
} Operand;

// A walk over them. It begins as `(Operands){call}`.
typedef struct {
    const Call *call;
    uint32_t index, item;
    Operand operand;
} Operands;

// NULL after the last.
const Operand *next_operand(Operands *walk);
// Passes over those that name no object of the kind that is wanted.
const Operand *next_handle(Operands *walk);
