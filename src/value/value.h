// What is known of one value in the user's program. Casts keep a value's kind: a handle in a `void *` is
// still VALUE_HANDLE, and a null pointer or handle is the integer 0.
#pragma once

#include "symbolic/number.h"
#include "value/text.h"

typedef struct HostBlock HostBlock; // model/host_block.h
typedef struct Object Object;       // model/object.h

typedef enum {
    VALUE_UNKNOWN,
    VALUE_UNSET, // never initialised on this path
    VALUE_INT,
    VALUE_POINTER, // into a block of host memory, which may itself be BLOCK_UNKNOWN
    VALUE_HANDLE,  // of an object, which may be foreign
    VALUE_FUNCTION,
    VALUE_RECORD, // a whole struct or array, inside the evaluator only
} ValueKind;

typedef struct {
    ValueKind kind;
    bool is_shifted; // a handle that went through arithmetic
    bool is_wrapped; // a handle that a C++ wrapper holds, or a pointer to the place where it does
    Number number; // the integer; a pointer's offset; the bytes added to a shifted handle; a lambda's closure
    union {
        HostBlock *block;
        Object *object;
        const IrFunction *function;
        struct Status *status; // the evaluator's note on an integer that is a call's status
    };
    union {
        const IrNode *measure; // the IR_SIZEOF that is a factor of this integer, if any
        const IrType *pointee; // what a pointer was last known to point to, other than void; may be NULL
    };
    // The expression that computed the value, past all variables, parameters and casts. NULL in a run.
    const IrNode *origin;
} Value;

static inline Value value_of_number(Number number)
{
    return (Value){VALUE_INT, .number = number};
}

static inline Value value_of_int(int64_t constant)
{
    return value_of_number(number_of(constant));
}

static inline Value value_of_object(Object *object)
{
    return (Value){VALUE_HANDLE, .object = object};
}

static inline Value value_of_block(HostBlock *block)
{
    return (Value){VALUE_POINTER, .block = block};
}

static inline Number value_number(Value value)
{
    return value.kind == VALUE_INT ? value.number : number_unknown();
}

static inline bool value_constant(Value value, int64_t *constant)
{
    return number_constant(value.number, constant) && value.kind == VALUE_INT;
}

static inline bool value_is_null(Value value)
{
    return value.kind == VALUE_INT && number_is(value.number, 0);
}

// NULL for a shifted handle too, which names no object.
static inline Object *value_object(Value value)
{
    return value.kind == VALUE_HANDLE && !value.is_shifted ? value.object : NULL;
}

static inline HostBlock *value_block(Value value)
{
    return value.kind == VALUE_POINTER ? value.block : NULL;
}
