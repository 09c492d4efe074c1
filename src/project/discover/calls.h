// Finds the OpenCL calls in a text, whether or not a compiler would come to them.
#pragma once

#include "project/discover/scan.h"

// Fills the `calls` and the `wrappers` of the scan.
void scan_calls(Arena *arena, const char *start, Scan *scan);
