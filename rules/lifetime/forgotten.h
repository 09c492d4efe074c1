// Objects that a file keeps in fields or global variables, and that its clean-up leaves out.
#pragma once

#include "rules/rule.h"

// Where the function releases such objects, reports each of their like that the file makes and never gives
// up.
void judge_clean_up(RuleContext *ctx, const IrFunction *function);
