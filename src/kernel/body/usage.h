// What a kernel's body reads and writes, where and under which guards, as formulas over its parameters and
// the work-item's position. Spans here are where the user wrote the code.
#pragma once

#include "kernel/body/guard.h"
#include "kernel/parse/compilation.h"

typedef enum {
    VARIABLE_GLOBAL_ID,
    VARIABLE_LOCAL_ID,
    VARIABLE_GROUP_ID,
    VARIABLE_GLOBAL_SIZE,
    VARIABLE_LOCAL_SIZE,
    VARIABLE_GROUP_COUNT,
    VARIABLE_GLOBAL_OFFSET,
    VARIABLE_PARAM,
    VARIABLE_PASS, // of a loop, from 0
} VariableKind;

// The tag of each symbol in the formulas.
typedef struct {
    VariableKind kind;
    uint32_t index; // the dimension, or the parameter's
    Number last;    // of a pass
} Variable;

// A set of the variables that the work-item functions give.
typedef uint32_t VariableSet;

static inline VariableSet variable_bit(VariableKind kind, uint32_t dimension)
{
    return 1U << (3 * kind + dimension);
}

static inline VariableSet variable_bits(VariableKind kind)
{
    return 7U << 3 * kind;
}

typedef struct {
    bool reads, writes;
    bool is_first; // nothing before it in the kernel can have written this memory
    Number offset; // in bytes; may be unknown
    uint64_t size;
    VariableSet variables; // those in `offset`
    const Guard *guard;
    Span span;
} Access;

typedef enum { TEXEL_FLOAT, TEXEL_INT, TEXEL_UINT, TEXEL_KIND_COUNT } TexelKind;

typedef struct {
    const char *function; // "read_imagef"; NULL where the kernel calls none of this kind
    const Guard *guard;
    Span span;
} TexelUse;

// The memory behind one parameter, or one __local array.
typedef struct {
    const char *name;
    Span span;
    uint64_t size, element_size; // 0 where unknown; only an array has a size
    LIST(Access) accesses;
    bool is_local;
    bool may_read, may_write;
    bool has_unseen_use; // `accesses` are not all
    bool is_recast;      // the kernel casts the pointer to another type
    TexelUse texels[TEXEL_KIND_COUNT];
    // A pointer that the kernel takes from this memory and follows, although it never stores one there.
    const IrField *followed;
    Span followed_at;
} Region;

typedef struct Usage {
    Region *params;
    LIST(Region *) arrays;
    VariableSet variables; // all that the kernel asks for
    bool cooperates;       // it has a barrier, or another function of a whole group
    bool reinterprets;     // it calls as_float() or its like
} Usage;

const Usage *usage_of(Arena *arena, const Compilation *compilation, const IrFunction *kernel,
                      const Signature *signature);
