// The part of `arg-type` that judges a buffer's elements.
#pragma once

#include "rules/rule.h"

void check_elements(RuleContext *ctx, const Call *call);
void check_mapped_elements(RuleContext *ctx, const HostAccess *access);
