// Reads one parameter of a kernel, and keeps only what every build of it would agree on.
#pragma once

#include "kernel/parse/compilation.h"

// `is_macro_in_doubt` is for a parameter that a macro writes.
Param read_param(const Compilation *compilation, const IrVar *var, bool is_macro_in_doubt);
// The kind of a pointer whose address space is certain, whatever it points to.
ParamKind plain_kind(const Outline *outline, const Token *begin, const Token *end);
