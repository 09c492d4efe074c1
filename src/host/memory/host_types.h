// The types whose size depends on the machine that the running code is compiled for.
#pragma once

#include "host/interpret/machine.h"

// Also that of a handle and of a size_t.
int64_t pointer_size(const Machine *m);
const IrType *size_type(const Machine *m);
const IrType *pointer_type(const Machine *m);
const IrType *handle_type(const Machine *m, HandleKind kind);
