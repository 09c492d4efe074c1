// Questions that the model and the rules ask of a value.
#pragma once

#include "model/host_block.h"

// The `sizeof` that is a factor of an integer, or NULL.
static inline const IrNode *value_measure(Value value)
{
    return value.kind == VALUE_INT ? value.measure : NULL;
}

// What a pointer is known to point to, past any array; or NULL.
static inline const IrType *value_element(Value pointer)
{
    return pointer.kind == VALUE_POINTER ? ir_element(pointer.pointee) : NULL;
}

// Whether the value is certainly not a null pointer.
static inline bool value_is_address(Value value)
{
    return value_block(value) ? value.block->kind != BLOCK_UNKNOWN
                              : value.kind == VALUE_INT && !value.number.sum && value.number.constant != 0;
}

// Whether the value is certainly a list. The data of an empty std::vector is null, though it has a block.
static inline bool value_is_list(Value list)
{
    const HostBlock *block = value_block(list);
    return value_is_address(list) &&
           (!block || block->kind != BLOCK_HEAP || number_exceeds(block->size, number_of(0)));
}

// The bytes from the pointer to the end of its block, or unknown.
static inline Number value_room(Value pointer)
{
    const HostBlock *block = value_block(pointer);
    return block && block->kind != BLOCK_UNKNOWN ? number_sub(block->size, pointer.number) : number_unknown();
}

// Whether the value points to memory that is the host's alone, or to a mapping.
static inline bool value_is_host_memory(Value value)
{
    return value_block(value) && value.block->kind != BLOCK_UNKNOWN && value.block->kind != BLOCK_SVM;
}
