// Conditions that look a setting up by its name, as `options.has("timing")` does. However the function
// works, it is taken to give one answer for one name on a path.
#pragma once

#include "host/interpret/machine.h"

// A number that is true where the condition is, and the same wherever that setting is asked for. Unknown for
// any other condition.
Number setting_behind(Machine *m, const IrNode *condition);
