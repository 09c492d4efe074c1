// The code that checks a status, as `wrong-status` reads it.
#pragma once

#include "rules/api/status_flow.h"

// A condition, as `subject op value`. A bare `x` is `x != 0`, and `!x` is `x == 0`.
typedef struct {
    const IrNode *subject;
    IrOp op;
    int64_t value;
    const IrNode *literal; // NULL where the value is not written
} Test;

Test test_of(const IrNode *node);
// The statement, or the first inside the braces or the `do` that a macro wraps it in.
const IrNode *unwrapped(const IrNode *statement);
// The statement after the call's own, or NULL.
const IrNode *following(const StatusCall *call);

// An `if` whose condition mentions the variable.
bool tests_variable(const IrNode *node, const void *variable);
