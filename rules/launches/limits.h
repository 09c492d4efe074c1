// What a program does with the limits that it asks of its device.
#pragma once

#include "rules/rule.h"

typedef enum { LIMIT_GROUP, LIMIT_LOCAL_MEMORY, LIMIT_CONSTANT_BUFFER } Limit;

// The query whose unchanged answer is the launch's local size in that dimension, or NULL.
const IrNode *group_limit_query(RuleContext *ctx, const Call *call, uint32_t dimension);
// Whether a file that led to the site asks for the limit, and compares the answer with something.
bool compares_limit(RuleContext *ctx, const Site *site, Limit limit);
