// A call is given a handle that is null, or that its path never set.
#pragma once

#include "rules/rule.h"

// That is for over-release, and the rest for null-handle.
bool releases_unset(const Call *call);
void check_missing_handles(RuleContext *ctx, const Call *call);
