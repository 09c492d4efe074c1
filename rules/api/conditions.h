// Which of the conditions behind an error code a call broke.
#pragma once

#include "rules/rule.h"

// From the call's own numbers where they show it, and else what the code can mean for this call. May be NULL.
const char *broken_condition(RuleContext *ctx, const Call *call);
// For clSVMAlloc, which has no status: a condition that no device forgives, or NULL.
const char *broken_allocation(RuleContext *ctx, const Call *call);
