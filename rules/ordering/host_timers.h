// Finds host timers around commands that nothing waits for.
#pragma once

#include "rules/rule.h"

void check_host_timer(RuleContext *ctx);
