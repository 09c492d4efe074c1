// Executes statements.
#pragma once

#include "host/interpret/machine.h"

// The node may be NULL.
void execute(Machine *m, const IrNode *node);
// GNU's ({ ... }).
Value execute_for_value(Machine *m, const IrNode *block);

// The condition's value, as a whole expression whose temporaries then die.
Value test_condition(Machine *m, const IrNode *condition);

// A loop or a switch, within which paths fork only if it has to do with OpenCL.
typedef struct {
    Weakness weak;
    bool forks, may_have_broken, may_have_continued, could_have_broken;
} Breakable;

Breakable enter_breakable(Machine *m, const IrNode *node);
void leave_breakable(Machine *m, const IrNode *node, Breakable outer);
