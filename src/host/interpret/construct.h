// Runs C++ constructors.
#pragma once

#include "host/library/builtin.h"

void construct(Machine *m, Value object, const IrNode *node);
// As std::make_unique does: with the arguments, from `first` on, that `forwarder` takes by reference.
void construct_from(Machine *m, Value object, const IrType *type, const Invocation *forwarder,
                    uint32_t first);
// The same from one value of the type `given`, as far as that takes no constructor of the user's.
void convert_into(Machine *m, Value slot, const IrType *type, Value value, const IrType *given,
                  const IrNode *at);
