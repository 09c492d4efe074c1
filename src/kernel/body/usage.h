// What a kernel's body reads and writes, where and under which guards, as formulas over its parameters and
// the work-item's position. Spans here are where the user wrote the code.
#pragma once

#include "kernel/parse/compilation.h"
#include "symbolic/logic.h"

enum { MAX_LOOP_DEPTH = 6, IMAGE_AXES = 3 };

typedef enum {
    VARIABLE_GLOBAL_ID,
    VARIABLE_LOCAL_ID,
    VARIABLE_GROUP_ID,
    VARIABLE_GLOBAL_SIZE,
    VARIABLE_LOCAL_SIZE,
    VARIABLE_GROUP_COUNT,
    VARIABLE_GLOBAL_OFFSET,
    VARIABLE_PARAM,
    VARIABLE_PASS,   // of a loop, from 0
    VARIABLE_OPAQUE, // what no formula says, such as the outcome of a test of data
} VariableKind;

// Why a value is not known. A value computed from several has the highest of their origins.
typedef enum {
    ORIGIN_FORMULA,     // it is known
    ORIGIN_SHARED_DATA, // an argument, or memory at an address that does not depend on the work-item
    ORIGIN_OWN_DATA,    // memory at one that does
    ORIGIN_LOST,        // we lost track of it, so it may not be free to be anything
} Origin;

// The tag of each symbol in the formulas.
typedef struct {
    VariableKind kind;
    uint32_t index; // the dimension, the parameter's index, or the loop's depth
    // Of an opaque one.
    Origin origin;
    Number source; // work-items that agree on this formula agree on the value
    bool varies;   // between work-items, or between the passes of a loop
} Variable;

// A set of variables. All parameters count as one.
typedef uint64_t VariableSet;

static inline VariableSet variable_bit(VariableKind kind, uint32_t index)
{
    return UINT64_C(1) << (MAX_LOOP_DEPTH * kind + index);
}

static inline VariableSet variable_bits(VariableKind kind)
{
    return variable_bit(kind + 1, 0) - variable_bit(kind, 0);
}

// The variables that differ within one group, and those that differ between any two work-items.
#define ITEM_VARIABLES (variable_bits(VARIABLE_GLOBAL_ID) | variable_bits(VARIABLE_LOCAL_ID))
#define POSITION_VARIABLES (ITEM_VARIABLES | variable_bits(VARIABLE_GROUP_ID))

static inline VariableSet dimension_variables(uint32_t d)
{
    return variable_bit(VARIABLE_GLOBAL_ID, d) | variable_bit(VARIABLE_LOCAL_ID, d) |
           variable_bit(VARIABLE_GROUP_ID, d);
}

VariableSet variables_in(Number formula);

// One condition under which code runs, within those further out. NULL is the guard that always holds.
typedef struct Guard {
    const struct Guard *outer;
    Number condition;
    Span span;             // in the unit: the test, or the statement that others left by
    VariableSet variables; // of this and the outer ones
    bool keeps_looping;    // it is a loop's own condition
    // A loop that is walked once for all its passes has a guard for them, which `has_gone_on` alone decides.
    // Its `condition` is the loop's own.
    const Variable *pass; // NULL for any other guard
    Number has_gone_on;   // each earlier pass led to another
    bool has_barrier;     // so the group is in one pass at a time
} Guard;

// A place in the kernel, as the walk came to it.
typedef struct {
    Span span;
    Span call; // within a helper function: the kernel's call that leads there
    const IrFunction *function;
    // The innermost statement around it that a whole group runs together, and the function of that.
    const IrNode *statement;
    const IrFunction *statement_function;
    uint32_t order; // counts accesses, barriers and waits
} ProgramPoint;

typedef enum {
    ACCESS_PLAIN,
    ACCESS_COUNT,       // `bins[b]++`, where `b` is the work-item's own data
    ACCESS_ATOMIC,      // that a plain read disturbs
    ACCESS_ATOMIC_SWAP, // that programs read plainly first: an exchange, a minimum or a maximum
    ACCESS_COPY,        // an async copy, which the group makes as one
} AccessKind;

enum { FITTING_LAUNCHES = 16 };

typedef struct {
    bool reads, writes;
    bool is_first;   // nothing before it in the kernel can have written this memory
    bool is_moved;   // what it reads only goes elsewhere in the same memory, as in a shift register
    bool is_partial; // a swizzle or a bit-field, which touches only some of these bytes
    AccessKind kind;
    Number offset, size;   // in bytes; either may be unknown
    uint64_t alignment;    // that a pointer's type promises; 0 where none does
    Number stored;         // the source of the value that it writes, as in Variable
    VariableSet variables; // those in `offset`
    const Guard *guard;
    uint32_t phase; // counts the barriers before it that order its memory
    ProgramPoint at;
    const IrNode *node;
    uint64_t fitting[FITTING_LAUNCHES]; // hashes of launches and sizes in which it was found not to overrun
} Access;

static inline Number access_end(const Access *access)
{
    return number_add(access->offset, access->size);
}

typedef enum { FENCE_LOCAL = 1, FENCE_GLOBAL = 2 } Fence; // as CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE

// A call that all work-items of a group must make together.
typedef struct {
    const char *function;
    bool is_barrier, is_wait;
    unsigned fences;
    const Guard *guard;
    ProgramPoint at;
    const IrNode *node;
} GroupCall;

typedef struct {
    const IrVar *var;
    Number value;
    const Guard *guard;
    ProgramPoint at;
    const IrNode *node;
} VariableUse;

typedef enum { TEXEL_FLOAT, TEXEL_INT, TEXEL_UINT, TEXEL_KIND_COUNT } TexelKind;

typedef struct {
    const char *function; // "read_imagef"; NULL where the kernel calls none of this kind
    const Guard *guard;
    Span span;
} TexelUse;

// The memory behind one parameter, or of one variable.
typedef struct Region {
    const char *name;
    Span span;
    uint64_t size, element_size; // 0 where unknown; only a variable has a size
    IrAddressSpace space;
    const IrVar *var;
    uint32_t id; // a parameter's index; variables follow
    LIST(Access) accesses;
    Number stored; // of private memory: the source of what it holds, as in Variable
    bool may_read, may_write;
    bool has_unseen_use; // `accesses` are not all
    bool is_shared;      // in a concrete launch: several parameters point to it
    bool is_recast;      // the kernel casts the pointer to another type
    // Of an image: one for each coordinate, whose offsets count pixels. No sampler guards these accesses.
    struct Region *axes;
    TexelUse texels[TEXEL_KIND_COUNT];
    // A pointer that the kernel takes from this memory and follows, although it never stores one there.
    const IrField *followed;
    Span followed_at;
} Region;

typedef struct Usage {
    const Compilation *compilation;
    Region *params;
    LIST(Region *) arrays;  // the __local ones
    LIST(Region *) regions; // all, by id
    LIST(GroupCall) group_calls;
    LIST(VariableUse) unset_uses; // of private variables in which nothing has been stored
    LIST(VariableUse) narrowings; // a global id goes into a variable of 16 bits
    int64_t steps;                // that the walk took
    VariableSet variables;        // all that the kernel asks for
    bool cooperates;              // it has a barrier, or another function of a whole group
    bool reinterprets;            // it calls as_float() or its like

    bool is_cut_short; // the walk ran out of steps
    bool is_partial;   // some of its code did not parse, or depends on macros that we do not know
} Usage;

// The callee of a call may be an earlier declaration.
const IrFunction *kernel_definition(const IrUnit *unit, const IrFunction *function);

// For any launch, with a symbol for each size and argument. NULL for a kernel with no body.
const Usage *usage_of(Arena *arena, const Compilation *compilation, const Signature *signature);
