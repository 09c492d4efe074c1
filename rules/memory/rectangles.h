// The checks of `transfer-size` for rectangles: of a buffer, and of the host's copy of an image.
#pragma once

#include "rules/rule.h"

// Does nothing for a call that has no rectangle.
void check_rectangles(RuleContext *ctx, const Call *call);
