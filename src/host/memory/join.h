// What is known of a place that holds one of two values.
#pragma once

#include "host/interpret/machine.h"

Value join_values(Machine *m, Value a, Value b, const IrType *type);
const Text *join_texts(Machine *m, const Text *before, const Text *after);
