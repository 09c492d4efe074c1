// Host memory as the program uses it: blocks that begin and end, loads, stores and copies.
#pragma once

#include "host/memory/cells.h"
#include "host/memory/host_types.h"

enum { POINTER_SIZE = 8 };

HostBlock *block_new(Machine *m, BlockKind kind, Number size, const IrType *type, Fill fill);
// For a block that the model made.
void block_adopt(Machine *m, HostBlock *block);
Value temporary(Machine *m, const IrType *type);
// The block is freed or goes out of scope.
void block_end(Machine *m, HostBlock *block, LossKind how, const IrNode *at);

// The type may be NULL.
static inline Number size_of(const IrType *type)
{
    return type && type->size ? number_of((int64_t)type->size) : number_unknown();
}

// A cast, or the variable that holds it, takes the pointer for one to `target`. The first to say so stands.
Value seen_as(Machine *m, Value pointer, const IrType *target);
// Any value of the type.
Value any_value(Machine *m, const IrType *type, Freedom freedom);

static inline Value fresh_value(Machine *m, const IrType *type)
{
    return any_value(m, type, FREEDOM_GUESS);
}

static inline Value pointer_to(HostBlock *block, const IrType *pointee)
{
    return (Value){VALUE_POINTER, .block = block,
                   .pointee = pointee && pointee->kind != TYPE_VOID ? pointee : NULL};
}

static inline Value pointer_plus(Value pointer, Number bytes)
{
    if (pointer.kind != VALUE_POINTER && pointer.kind != VALUE_RECORD)
        return unknown_value();
    pointer.kind = VALUE_POINTER;
    pointer.number = number_add(pointer.number, bytes);
    return pointer;
}

static inline Value pointer_at(Value pointer, uint64_t offset)
{
    return pointer_plus(pointer, number_of((int64_t)offset));
}

// Unknown unless both point into one block.
static inline Number bytes_between(Value begin, Value end)
{
    bool is_range = begin.kind == VALUE_POINTER && end.kind == VALUE_POINTER && begin.block == end.block;
    return is_range ? number_sub(end.number, begin.number) : number_unknown();
}

// A pointer as it is, and a record's address; anything else is unknown.
static inline Value as_pointer(Value value)
{
    return pointer_at(value, 0);
}

// `at` is the program's own access, which the model is told of; NULL for a look on our own behalf.
// A record or an array loads as its address.
Value load(Machine *m, Value pointer, const IrType *type, const IrNode *at);
void store(Machine *m, Value pointer, const IrType *type, Value value, const IrNode *at);
void touch(Machine *m, Value pointer, Number size, bool writes, const IrNode *at);

bool is_weak(const Machine *m, const HostBlock *block);

void fill_memory(Machine *m, Value pointer, Number size, Fill fill, const IrNode *at);
void copy_memory(Machine *m, Value to, Value from, Number size, const IrNode *at);

// Stand-ins for the cells of library objects and of arguments that we make up.
extern const IrType word_type, address_type, status_type;
