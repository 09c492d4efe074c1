// Library functions whose effect the evaluator knows.
#pragma once

#include "host/interpret/symbols.h"

#include <string.h>

// A call whose arguments have been evaluated. A method's or a constructor's first is its object's address.
typedef struct {
    const IrNode *node;
    const IrFunction *callee; // NULL for a pointer to we know not what
    uint32_t count;
    Passed *arguments;      // for a reference parameter, the address
    const IrNode **written; // each argument at this very call; NULL for a constructor's object
    const Closure *closure; // of a lambda; may be NULL
    const char *name;       // the callee's short_name(), once a builtin has the call
} Invocation;

// Returns the result; for a reference, its address.
typedef Value (*Builtin)(Machine *m, const Invocation *call);

typedef struct {
    const char *names; // separated by spaces
    Builtin run;
} BuiltinRow;

// Each ends with an empty row.
extern const BuiltinRow memory_builtins[], string_builtins[], file_builtins[], misc_builtins[],
    input_builtins[], container_builtins[], map_builtins[], pointer_builtins[], function_builtins[],
    string_class_builtins[], utility_builtins[], thread_builtins[];

GHashTable *builtins_new(void);
// NULL where we know nothing of the function.
Builtin find_builtin(Machine *m, const IrFunction *function);

// An argument as it was passed, and its value: a scalar behind a reference is loaded. Unknown past the last.
Value passed(const Invocation *call, uint32_t index);
Value argument(Machine *m, const Invocation *call, uint32_t index);
Number number_argument(Machine *m, const Invocation *call, uint32_t index);
// The type of the argument's expression, or of the object being constructed; void past the last.
const IrType *argument_type(const Invocation *call, uint32_t index);
// The class of a method's object, whether that is given as it is or by a pointer.
const IrType *object_type(const Invocation *call);
// NULL where the callee declares none there.
const IrType *parameter_type(const Invocation *call, uint32_t index);
// A pointer to data. A handle in its place is reported.
Value data_argument(Machine *m, const Invocation *call, uint32_t index);

static inline bool is_named(const Invocation *call, const char *name)
{
    return call->name[0] == name[0] && strcmp(call->name, name) == 0;
}

// Any value of the call's type; for a reference, the address of one.
Value fresh_result(Machine *m, const Invocation *call);
// The builtin for a function that gives back its first argument, as it was passed.
Value first_argument(Machine *m, const Invocation *call);
