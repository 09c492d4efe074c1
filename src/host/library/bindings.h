// The C++ bindings, as the C calls that they make. A wrapper is one cell that holds its handle.
#pragma once

#include "host/opencl/api_call.h"

Value call_bindings(Machine *m, const Invocation *call);
// Whether a call of the function, which may be NULL, sets a kernel's arguments.
bool binding_sets_arguments(const IrFunction *function);

// As construct_from(), for a class of the bindings. False where we do not know the constructor.
bool construct_binding(Machine *m, Value object, const IrType *class, const Invocation *forwarder,
                       uint32_t first);

// What the files of the bindings share.

// A request whose arguments are all null, but for the default context and queue.
ApiRequest binding_request(Machine *m, ApiId id, const Invocation *call);
// Does nothing where the function has no such role. `node` may be NULL.
void give(ApiRequest *request, ApiRole role, Value value, const IrNode *node);
// Gives each argument from `first` on to the role that its parameter's name stands for.
void give_by_name(Machine *m, ApiRequest *request, const Invocation *call, uint32_t first);
// A wait list from an Event, a vector of them, or a pointer to one.
void give_handles(Machine *m, ApiRequest *request, ApiRole role, Value source, const IrType *type,
                  const IrNode *node);
// The bare handle that the wrapper at `wrapper` holds.
Value unwrap(Machine *m, Value wrapper, HandleKind kind);
// The wrapper takes over one reference to the handle.
void adopt(Machine *m, Value wrapper, HandleKind kind, Value handle, const IrNode *at);
// The address of an argument that is an object, however it was passed.
Value object_argument(Machine *m, const Invocation *call, uint32_t index);
// The index of the parameter with this name; the count where there is none.
uint32_t parameter_named(const Invocation *call, const char *name);

// NDRange, EnqueueArgs, the functors and setArg. False where the call is none of these.
bool call_launch_binding(Machine *m, const Invocation *call, Value *result);
// Gives an NDRange to its role, and its dimensions too for the global size.
void give_range(Machine *m, ApiRequest *request, ApiRole role, Value range, const IrNode *node);
