// Objects that a file keeps in its own static variables.
#pragma once

#include "rules/rule.h"

// Reports each that the function makes and no code can release, where the file releases others.
void judge_statics(RuleContext *ctx, const IrFunction *function);
