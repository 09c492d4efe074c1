// The part of `work-size` that finds sizes which the kernel was not written for.
#pragma once

#include "rules/kernels.h"

void check_kernel_fit(RuleContext *ctx, const Call *call, const Launch *launch, const Signature *signature);
