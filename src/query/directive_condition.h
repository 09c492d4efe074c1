// The value of an #if line, as far as it can be told without the system's headers.
#pragma once

#include "query/text.h"

#include <glib.h>

// Flags for what the compiler defines by itself, and the names that OpenCL's headers define; up to NULL.
extern const char *const predefined_macros[], *const opencl_version_macros[];

// `macros` maps interned names to their text. What cannot be worked out counts as 0.
int64_t condition_value(GHashTable *macros, CodeText text);
// Whether the branch is taken that an #if, #ifdef, #elif, #else or their like begins. `line` follows the
// word.
bool directive_holds(GHashTable *macros, Slice directive, CodeText line);
// Reads as much of an expression of plain numbers as it can. 0 for one with a name in it.
int64_t arithmetic_value(CodeText *text);
