// What is known of a place that holds one of two values.
#pragma once

#include "host/interpret/machine.h"

// `when ? yes : no`, where the condition may be unknown.
Value join_values(Machine *m, Number when, Value yes, Value no, const IrType *type);
const Text *join_texts(Machine *m, const Text *before, const Text *after);
