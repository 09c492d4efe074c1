// The C++ library's containers. Each holds one cell: a pointer to the block that it owns.
#pragma once

#include "host/library/builtin.h"
#include "host/memory/memory.h"

// A pointer to the first element of a vector, a std::array or an array, with their count.
Value elements_of(Machine *m, Value container, const IrType *type, Number *count);
// Gives the object a new block of its own, in place of any that it had.
HostBlock *give_storage(Machine *m, Value object, Number size, Fill fill, const char *allocator,
                        const IrNode *at);
