// Runs C++ constructors.
#pragma once

#include "host/library/builtin.h"

void construct(Machine *m, Value object, const IrNode *node);
// As std::make_unique does: with the arguments, from `first` on, that `forwarder` takes by reference.
void construct_from(Machine *m, Value object, const IrType *type, const Invocation *forwarder,
                    uint32_t first);
