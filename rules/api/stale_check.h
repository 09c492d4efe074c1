// The part of `wrong-status` that finds a check of a variable which the call before it does not set.
#pragma once

#include "rules/api/status_flow.h"

void check_stale(RuleContext *ctx, const IrFunction *function, const StatusCall *call);
