// Questions about where things lie within a type, and about how the evaluator holds its values.
#pragma once

#include "query/types.h"

// The bytes from `begin` up to `end`.
typedef struct {
    int64_t begin, end;
} Extent;

#define WHOLE_BLOCK ((Extent){INT64_MIN, INT64_MAX})

const IrField *field_at(const IrType *type, int64_t offset);
// The field or element that holds `*offset`, which becomes an offset within that. NULL for a scalar.
const IrType *part_at(const IrType *type, int64_t *offset);
// The outermost array, with elements no larger than `stride`, that holds `offset`; else WHOLE_BLOCK.
Extent array_around(const IrType *type, int64_t offset, uint64_t stride);

// Whether a value of the type is one Value, and not a stretch of memory. C++ wrappers and iterators are.
bool is_scalar(const IrType *type);
bool is_iterator(const IrType *type);
bool is_smart_pointer(const IrType *type);
bool is_class(const IrType *type, const char *name);
// The first template argument; NULL where there is none.
const IrType *element_of(const IrType *type);
// Where the second of a std::pair lies, or the value in a map's pairs.
uint64_t second_offset(const IrType *pair);
// Whether the user's code runs when an object of this type dies.
bool needs_destructor(const IrType *type);
