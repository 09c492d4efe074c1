// Keeps the cells of a block from overlapping, and its patches few.
#include "host/memory/cells.h"

#include "host/memory/escape.h"
#include "host/memory/references.h"

enum { MAX_PATCHES = 32 };

Fill fill_at(const HostBlock *block, int64_t offset)
{
    const struct Contents *contents = block->contents;
    for (uint32_t i = contents->patches.count; i-- > 0;) {
        const Patch *patch = &contents->patches.items[i];
        if (patch->extent.begin <= offset && offset < patch->extent.end)
            return patch->fill;
    }
    return contents->fill;
}

bool holds_only_zeros(const HostBlock *block)
{
    const struct Contents *contents = block->contents;
    int64_t covered = 0;
    for (uint32_t i = 0; i < contents->cells.count; i++) {
        if (!value_is_null(contents->cells.items[i].value))
            return false;
        covered += contents->cells.items[i].size;
    }
    return (contents->fill == FILL_ZERO && !contents->patches.count) ||
           (covered && number_is(block->size, covered));
}

void put_patch(Machine *m, HostBlock *block, Extent extent, Fill fill)
{
    struct Contents *contents = block->contents;
    bool is_whole = extent.begin <= 0 && (extent.end == INT64_MAX || number_is(block->size, extent.end));
    Patch top = contents->patches.count ? contents->patches.items[contents->patches.count - 1]
                                        : (Patch){WHOLE_BLOCK, contents->fill};
    if (top.fill == fill && top.extent.begin <= extent.begin && extent.end <= top.extent.end)
        return;
    if (is_whole || contents->patches.count == MAX_PATCHES) {
        contents->fill = is_whole ? fill : FILL_UNKNOWN;
        contents->patches.count = 0;
    } else {
        LIST_PUSH(&m->arena, &contents->patches, (Patch){extent, fill});
    }
}

int64_t end_of(int64_t begin, int64_t size)
{
    int64_t end;
    return __builtin_add_overflow(begin, size, &end) ? INT64_MAX : end;
}

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

// The distance between the places that a symbolic offset may mean, leaving out the steps that are multiples
// of `ignored`, unless that is 0.
static uint64_t stride_without(Number offset, uint64_t ignored)
{
    uint64_t stride = 0;
    for (uint32_t i = 0; offset.sum && i < offset.sum->count; i++) {
        uint64_t step = magnitude(offset.sum->terms[i].coefficient);
        for (uint64_t other = ignored && step % ignored == 0 ? 0 : step; other;) {
            uint64_t rest = stride % other;
            stride = other;
            other = rest;
        }
    }
    return stride;
}

static uint64_t stride_of(Number offset)
{
    return stride_without(offset, 0);
}

// In an array of records, the index of the record has no bearing on the place within it.
static bool differ_within_record(const IrType *type, Number gap, int64_t first, int64_t second)
{
    if (!type || type->kind != TYPE_RECORD || !type->size || first < 0 || second < 0)
        return false;
    int64_t size = (int64_t)type->size;
    uint64_t stride = stride_without(gap, size);
    return stride && stride != stride_of(gap) && magnitude(first % size - second % size) % stride != 0;
}

Extent extent_of(Value pointer, Number size)
{
    int64_t offset = pointer.number.constant;
    if (number_is_unknown(pointer.number))
        return WHOLE_BLOCK;
    if (pointer.number.sum)
        return array_around(pointer.block->type, offset, stride_of(pointer.number));
    if (!size.sum && size.constant >= 0)
        return (Extent){offset, end_of(offset, size.constant)};
    uint64_t element = pointer.pointee && pointer.pointee->size ? pointer.pointee->size : 1;
    return (Extent){offset, array_around(pointer.block->type, offset, element).end};
}

bool cell_within(const Cell *cell, Extent extent)
{
    return cell->offset.constant < extent.end && extent.begin < end_of(cell->offset.constant, cell->size);
}

bool may_alias(const HostBlock *block, const Cell *cell, Number offset)
{
    Number gap = number_sub(cell->offset, offset), symbolic = offset.sum ? offset : cell->offset;
    if (number_is_unknown(gap))
        return true;
    if (!gap.sum || differ_within_record(block->type, gap, cell->offset.constant, offset.constant))
        return false;
    Extent array = array_around(block->type, symbolic.constant, stride_of(symbolic));
    return magnitude(gap.constant) % MAX(stride_of(gap), 1) == 0 && cell_within(cell, array) &&
           cell_within(&(Cell){offset, 1}, array);
}

void remove_cell(Machine *m, HostBlock *block, uint32_t index, LossKind how, const IrNode *at)
{
    struct Contents *contents = block->contents;
    Value value = contents->cells.items[index].value;
    contents->cells.items[index] = contents->cells.items[--contents->cells.count];
    drop_reference(m, value, block, how, at);
}

static bool holds_reference(const Cell *cell)
{
    return cell->value.kind == VALUE_HANDLE || cell->value.kind == VALUE_POINTER || cell->is_text;
}

// Where an index is unknown, we no longer know which handle is where. Such cells stay, to say what kind of
// thing the array holds, but their objects are followed no further.
static void make_room(Machine *m, HostBlock *block, const Cell *added, const IrNode *at)
{
    struct Contents *contents = block->contents;
    for (uint32_t i = contents->cells.count; i-- > 0;) {
        const Cell *cell = &contents->cells.items[i];
        if (cell->offset.sum == added->offset.sum && !number_is_unknown(added->offset)) {
            if (!cell_within(cell,
                             (Extent){added->offset.constant, end_of(added->offset.constant, added->size)}))
                continue;
            if (cell->size > added->size)
                put_patch(m, block,
                          extent_of((Value){.number = cell->offset, .block = block}, number_of(cell->size)),
                          FILL_UNKNOWN);
            remove_cell(m, block, i, LOSS_OVERWRITTEN, at);
        } else if (may_alias(block, cell, added->offset)) {
            if (cell->value.kind == VALUE_HANDLE)
                escape_object(m, cell->value.object);
            else if (!holds_reference(cell))
                remove_cell(m, block, i, LOSS_OVERWRITTEN, at);
        }
    }
}

void put_cell(Machine *m, HostBlock *block, Cell cell, const IrNode *at)
{
    struct Contents *contents = block->contents;
    add_reference(m, cell.value, block);
    make_room(m, block, &cell, at);
    bool fits = contents->cells.count < (holds_reference(&cell) ? 4 * MAX_CELLS : MAX_CELLS);
    if (cell.offset.sum || !fits)
        put_patch(m, block,
                  fits ? extent_of((Value){.number = cell.offset, .block = block}, number_of(1))
                       : WHOLE_BLOCK,
                  FILL_UNKNOWN);
    if (fits)
        LIST_PUSH(&m->arena, &contents->cells, cell);
    if ((!fits || cell.offset.sum) && cell.value.kind == VALUE_HANDLE)
        escape_object(m, cell.value.object);
}
