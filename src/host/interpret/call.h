// Sends each call to the user's function, the OpenCL API, a library that we know, or code that we cannot see.
#pragma once

#include "host/library/builtin.h"

// For a function that returns a reference, gives the address.
Value call_expression(Machine *m, const IrNode *node);
// Calls a method that has no other parameter.
void call_method(Machine *m, const IrFunction *method, Value object, const IrNode *at);

// Evaluates the arguments. `object` is a constructor's; NULL for any other call.
Invocation invocation(Machine *m, const IrNode *node, const IrFunction *callee, const Value *object);
Value invoke(Machine *m, Invocation *call);
