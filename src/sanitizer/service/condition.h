// Evaluates the condition of an #if.
#pragma once

#include "sanitizer/service/tokens.h"

// The list has its macros expanded, and any name in it counts as 0. False where it is malformed.
bool pp_evaluate(const PpToken *list, bool *holds);
