// Patterns in the syntax of .gitignore.
#pragma once

#include "base/arena.h"

#include <stdbool.h>

// A chain, from the pattern that counts most to the one that counts least. NULL is the empty chain.
typedef struct Ignore Ignore;

// Each gives a longer chain, and leaves `chain` as it was. A pattern with a slash starts from `folder`.
const Ignore *ignore_add(Arena *arena, const Ignore *chain, const char *folder, const char *pattern);
const Ignore *ignore_add_file(Arena *arena, const Ignore *chain, const char *folder, const char *path);

// Judges the path alone, and not the folders above it.
bool ignore_matches(const Ignore *chain, const char *path, bool is_folder);
