// What must hold before a fix is offered. The IR shows one configuration of a file, and a fix changes them
// all.
#pragma once

#include "base/source.h"
#include "ir/ir.h"
#include "report/diagnostic.h"

// Withdraws the fix unless the condition holds. Gives whether there is still a fix to build; accepts NULL.
static inline bool fix_require(Fix *fix, bool condition)
{
    if (fix && !condition)
        fix->broken = true;
    return fix && condition;
}

// Whether the function may use the name where its IR does not show it: in code that an #if leaves out, in a
// lambda, or through a macro that another configuration defines otherwise.
bool has_hidden_uses(Sources *sources, const IrFunction *function, const char *name);
// Whether `later` is compiled only where `first` is: no #else or #endif between them ends the branch of
// `first`.
bool stays_in_branch(Sources *sources, Span first, Span later);
bool holds_directive(Sources *sources, Span span);

// Whether a plain call of the API fits into the function. It does not in a project that makes this call
// through a wrapper, a macro or a table of its own.
bool may_call_api(Sources *sources, const IrFunction *function, ApiId id);
// The user's function that does no more to its one parameter than pass it to this one, or NULL.
const IrFunction *wrapper_of(const IrFunction *function, ApiId id);
