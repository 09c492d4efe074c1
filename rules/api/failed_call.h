// The half of unchecked-status that watches a run.
#pragma once

#include "rules/rule.h"

// Reports a call that failed or that its program died in, unless it only probed.
void report_failed_call(RuleContext *ctx, const Call *call);
// Reports a clSVMAlloc that gave NULL, which is its only way to fail.
void check_allocation(RuleContext *ctx, const Call *call);
