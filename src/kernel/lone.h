// A kernel file, or a string of kernels in host code, that is read with no launch in sight.
#pragma once

#include "kernel/library.h"
#include "kernel/parse/compilation.h"
#include "report/coverage.h"

typedef struct {
    const Compilation *compilation;
    const IrError *error;            // that no option, and no other file, would explain; or NULL
    LIST(const Signature *) kernels; // those that have a usage
    Gaps gaps;                       // the others, or the whole file
} LoneFile;

// `flags` are a compiler's. A file that the user names is taken to need no other options, if it compiles
// without. The result lasts as long as the library.
LoneFile lone_file_read(KernelLibrary *library, const char *file, char *const *flags, bool is_named);
// Adds the kernels of an IR_STRING that parses. Any other may be a part or a pattern, so it is no gap.
void lone_string_read(KernelLibrary *library, const IrNode *literal, LoneFile *lone);
// How many kernels a text seems to define.
uint32_t count_kernels(Slice text);
