// Turns return addresses into the frames of the program's own code.
#pragma once

#include "trace/records.h"

typedef struct Symbols Symbols;

typedef struct {
    Slice module;    // a path; empty for generated code
    uint64_t offset; // as the module's own symbols count
} ReturnAddress;

Symbols *symbols_new(void);
void symbols_free(Symbols *symbols);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbols, symbols_free)

// Leaves out the loader, the C++ bindings and the standard library, unless nothing else is
// there. `count` is at least 1. The texts last as long as `symbols`.
void symbols_resolve(Symbols *symbols, const ReturnAddress *addresses, size_t count, TraceStack *stack);

// Puts a script's own frames in the place of its interpreter's and PyOpenCL's.
void symbols_add_script(const TraceFrame *frames, size_t count, TraceStack *stack);
