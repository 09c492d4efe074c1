// A partly known string as a C string, with one GAP byte for each part that is unknown.
#pragma once

#include "value/text.h"

#include <string.h>

enum { GAP = '\1' };

// The caller frees it.
char *pattern_of_text(const Text *text);
// Whether the gaps can be filled to give `string`.
bool pattern_matches(const char *pattern, const char *string);
// For people: with "*" for each gap.
const char *pattern_text(Arena *arena, const char *pattern);

// The prefixes end with NULL.
bool has_any_prefix(const char *text, const char *const *prefixes);

static inline bool pattern_is_known(const char *pattern)
{
    return !strchr(pattern, GAP);
}
