// Finds the OpenCL calls in a text, whether or not a compiler would come to them.
#pragma once

#include "api/api.h"
#include "project/discover/scan.h"
#include "query/text.h"

// Whether the call whose name the text begins with sets an argument, launches a kernel, or does something
// else.
ApiAction action_of_call(CodeText text);

// Fills the `calls`, the `wrappers` and the `setters` of the scan. A call of one of the names in `setters`,
// which may be NULL, is among the calls, and makes a wrapper of its function.
void scan_calls(Arena *arena, const char *start, GHashTable *setters, Scan *scan);
