// The macros of unknown build options that decide which parameters a kernel has.
#pragma once

#include "kernel/parse/compilation.h"

// Options, such as "-DBIAS=1 -UCHECKED", for each setting of those macros; `name` is the kernel's, where it
// is defined. Empty where there are no such macros, or more than `most` settings.
GPtrArray *parameter_settings(const Compilation *compilation, const Token *name, unsigned most);
