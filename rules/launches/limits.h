// What a program does with the limits that it asks of its device.
#pragma once

#include "rules/rule.h"

typedef enum {
    LIMIT_DEVICE_GROUP,
    LIMIT_KERNEL_GROUP,
    LIMIT_GROUP, // either
    LIMIT_LOCAL_MEMORY,
    LIMIT_CONSTANT_BUFFER
} Limit;

// The query whose unchanged answer is the launch's local size in that dimension, or NULL.
const IrNode *group_limit_query(RuleContext *ctx, const Call *call, uint32_t dimension);
// The query of the device's limit that the launch's local size is, or is computed from with no constant to
// bound it. NULL too where the program asks for a kernel's limit.
const IrNode *device_limit_behind(RuleContext *ctx, const Call *call);
// Whether a file that led to the site asks for the limit, and compares the answer with something.
bool compares_limit(RuleContext *ctx, const Site *site, Limit limit);
