// The user's flags, and the machine that they compile for.
#pragma once

#include "frontend/compiler.h"

// Adds those of `flags` (up to NULL; may be NULL) that `is_wanted` accepts, or all where that is NULL.
void add_users_flags(Compilation *compilation, const char *const *flags, bool (*is_wanted)(const char *flag));
