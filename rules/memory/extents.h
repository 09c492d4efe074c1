// The byte counts and offsets of a call, and the memory that each is measured against.
#pragma once

#include "rules/rule.h"

// One buffer that a call reaches into.
typedef struct {
    const Object *object;   // NULL where the call has none, or it is unknown or no buffer
    const Argument *offset; // NULL where the call has none
} BufferSide;

typedef struct {
    const Argument *size;
    BufferSide buffers[2];
    Value hosts[2];          // pointers, or unknown
    const IrNode *host_node; // the host pointer of a read or a write, as it is written; else NULL
} Extents;

// False unless the call makes, moves or maps a plain run of bytes.
bool call_extents(const Call *call, Extents *extents);
// The host pointer, or the first of two.
Value extents_host(const Extents *extents);
// What the host's data is an array of, or NULL where that is unknown or mere bytes.
const IrType *data_element(Value pointer);
// The size of the side's buffer, or unknown.
Number side_size(const BufferSide *side);
