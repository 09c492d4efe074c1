// The content of a block of host memory: the few cells whose values are known.
#pragma once

#include "host/interpret/symbols.h"

// Past this, a block is a table of data, whose numbers are not worth keeping.
enum { MAX_CELLS = 192 };

// What lies where there is no cell.
typedef enum { FILL_UNSET, FILL_ZERO, FILL_UNKNOWN } Fill;

typedef struct {
    Extent extent;
    Fill fill;
} Patch;

typedef struct {
    Number offset;
    int64_t size;
    Value value;
    bool is_text; // a string starts here, and `value` is unknown
    bool was_read;
    const Text *text;
    uint32_t last_change; // as Change.previous
} Cell;

struct Contents {
    uint32_t serial;
    uint32_t sweep, swept_for; // the last that took in all of it, and the Invalidation flags of that
    Fill fill;
    Freedom freedom;     // of the numbers in it that are unknown
    LIST(Patch) patches; // later ones lie on top
    LIST(Cell) cells;
    bool is_temporary;   // dies with its statement
    bool is_moved;       // its content went to another object, so no destructor runs
    bool may_have_moved; // storage that is not freed with its owner
    bool is_volatile;    // a device writes it too
    bool is_punned;      // the program has seen it as numbers of two types
    bool is_subject;     // the record of a life cycle, or a stand-in for it
    bool has_spare_room; // a vector's storage, which may then grow where it is

    HostBlock *owner;    // the std::vector or the like that frees this block
    const IrType *class; // of the object, where that is sure
    const Text *path;    // of the file that a FILE or a stream reads
    Value *either;       // of BLOCK_UNKNOWN: the two pointers of which this is one, if that is known
    Number presence;     // of BLOCK_UNKNOWN: 0 where the pointer is null
    Status *status;      // of BLOCK_MAPPED: that of the map, whose failure a null pointer tells
    Object *object;      // of BLOCK_UNKNOWN: what the pointer turned out to be a handle of

    const struct LookupKey *key; // of BLOCK_UNKNOWN: under which a registry gave it; see registry.h
};

// The cell that starts exactly at this address, if it is one and any does. Cells move when their block
// changes.
static inline Cell *cell_at(Value pointer)
{
    if ((pointer.kind != VALUE_POINTER && pointer.kind != VALUE_RECORD) || number_is_unknown(pointer.number))
        return NULL;
    const struct Contents *contents = pointer.block->contents;
    for (uint32_t i = 0; i < contents->cells.count; i++) {
        Cell *cell = &contents->cells.items[i];
        if (cell->offset.constant == pointer.number.constant && cell->offset.sum == pointer.number.sum)
            return cell;
    }
    return NULL;
}

// What that cell holds. Unlike a load, this makes nothing up and tells nobody.
static inline Value peek(Value pointer)
{
    const Cell *cell = cell_at(pointer);
    return cell ? cell->value : unknown_value();
}

Fill fill_at(const HostBlock *block, int64_t offset);
bool holds_only_zeros(const HostBlock *block);
// Replaces whatever the cell overlaps, weak or not.
void put_cell(Machine *m, HostBlock *block, Cell cell, const IrNode *at);
void remove_cell(Machine *m, HostBlock *block, uint32_t index, LossKind how, const IrNode *at);
// The cells in the extent stay.
void put_patch(Machine *m, HostBlock *block, Extent extent, Fill fill);
bool cell_within(const Cell *cell, Extent extent);
// `size` bytes from the pointer; where that is not known, all that it may mean.
Extent extent_of(Value pointer, Number size);
// Whether the cell may be the very place at `offset`, where one of the two has a symbolic index.
bool may_alias(const HostBlock *block, const Cell *cell, Number offset);
// Without overflow.
int64_t end_of(int64_t begin, int64_t size);
