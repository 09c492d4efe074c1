// What both rules say of a handle that is misused, and where they say nothing.
#pragma once

#include "rules/rule.h"

// Says what becomes of a call that is given something else for a handle.
void remark_on_invalid(Diagnostic *d, const Call *call, HandleKind wanted);
// For a handle that is read or written through. `object` may be NULL.
void explain_as_record(RuleContext *ctx, Diagnostic *d, HandleKind kind, const Object *object);

// A driver knows what its own handles point to.
static inline bool is_in_driver(const Site *site)
{
    return site->function && site->function->unit->defines_handles;
}
