// Compiler flags, cut down to those that change what the source means. No other reaches the parser, so none
// can make it write a file, load a plugin or trip over an option of another compiler's.
#pragma once

#include "ir/ir.h"

// Appends the harmless ones of `given` (up to NULL; may be NULL) to `flags`: each as one interned word, with
// its path made absolute from `folder`, or from the current folder where that is NULL.
void flags_add(GPtrArray *flags, const char *const *given, const char *folder, IrLanguage language);
// The interned folder that one of those flags adds to the search for includes, or NULL.
const char *flag_include_folder(const char *flag);
