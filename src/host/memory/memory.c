// Loads make up what is not known, and stores are joined with the old value where they are weak.
#include "host/memory/memory.h"

#include "host/explore/life.h"
#include "host/library/registry.h"
#include "host/memory/escape.h"
#include "host/memory/join.h"
#include "host/memory/references.h"
#include "model/device.h"

static const IrType void_type = {TYPE_VOID, "void", "void"};
const IrType word_type = {TYPE_INT, "size_t", "unsigned long", 8, 8};
const IrType status_type = {TYPE_INT, "cl_int", "int", 4, 4, .is_signed = true};
const IrType address_type = {TYPE_POINTER, "void *",     "void *",
                             POINTER_SIZE, POINTER_SIZE, .target = &void_type};

void block_adopt(Machine *m, HostBlock *block)
{
    if (block->contents)
        return;
    block->contents = ARENA_NEW(&m->arena, struct Contents);
    block->contents->serial = m->memory.serial++;
    block->contents->fill = FILL_UNKNOWN;
    block->contents->freedom = FREEDOM_GUESS;
}

HostBlock *block_new(Machine *m, BlockKind kind, Number size, const IrType *type, Fill fill)
{
    HostBlock *block = ARENA_NEW(&m->arena, HostBlock);
    block->kind = kind;
    block->size = size;
    block->type = type && type->kind != TYPE_VOID ? type : NULL;
    block_adopt(m, block);
    block->contents->fill = fill;
    return block;
}

// Any data may be seen as bytes.
static bool is_wide_number(const IrType *type)
{
    return (type->kind == TYPE_INT || type->kind == TYPE_FLOAT) && type->size > 1;
}

Value seen_as(Machine *m, Value pointer, const IrType *target)
{
    if (target->field_count)
        pointer = as_subject(m, pointer, target);
    const IrType *before = pointer.pointee;
    if (!before && target->kind != TYPE_VOID)
        pointer.pointee = target;
    else if (before && is_wide_number(before) && is_wide_number(target))
        pointer.block->contents->is_punned |= before->kind != target->kind || before->size != target->size;
    return pointer;
}

Value temporary(Machine *m, const IrType *type)
{
    Number size = size_of(type);
    HostBlock *block = block_new(m, BLOCK_STACK, size, type, FILL_UNSET);
    block->contents->is_temporary = true;
    LIST_PUSH(&m->arena, &m->memory.live, block);
    return pointer_to(block, type);
}

void block_end(Machine *m, HostBlock *block, LossKind how, const IrNode *at)
{
    struct Contents *contents = block->contents;
    if (block->ended)
        return;
    const Site *site = block->is_watched || block->kind == BLOCK_HEAP || block->made ? site_at(m, at) : NULL;
    if (block->is_watched && !has_failed(m))
        emit(m, (Step){STEP_HOST_END, site, .ended = block});
    block->ended = site;
    contents->fill = FILL_UNKNOWN;
    for (uint32_t i = contents->cells.count; i-- > 0;)
        if (contents->cells.items[i].value.kind == VALUE_HANDLE)
            remove_cell(m, block, i, how, at);
}

static Value unknown_memory(Machine *m, const IrType *type, Freedom freedom)
{
    HostBlock *block = block_new(m, BLOCK_UNKNOWN, number_unknown(), type, FILL_UNKNOWN);
    block->contents->freedom = freedom;
    return pointer_to(block, type);
}

Value any_value(Machine *m, const IrType *type, Freedom freedom)
{
    if (type->handle)
        return value_of_object(model_foreign(m->model, type->handle, NULL));
    if (type->value_count > 1)
        return value_of_number(new_symbol(m, freedom, (Interval){0, type->value_count - 1}));
    if (type->kind == TYPE_INT || type->kind == TYPE_BOOL || type->kind == TYPE_FLOAT)
        return value_of_number(
            new_symbol(m, type->kind == TYPE_FLOAT ? FREEDOM_GUESS : freedom, type_interval(type)));
    if (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE)
        return unknown_memory(m, type->target, freedom);
    if (is_scalar(type))
        return unknown_value();
    Value record = unknown_memory(m, type, freedom);
    record.kind = VALUE_RECORD;
    return record;
}

bool is_weak(const Machine *m, const HostBlock *block)
{
    return block->contents->serial < m->weak.before;
}

void touch(Machine *m, Value pointer, Number size, bool writes, const IrNode *at)
{
    HostBlock *block = value_block(pointer);
    if (block && at && block->is_watched && !has_failed(m))
        emit(m, (Step){STEP_HOST_ACCESS, site_at(m, at), .access = {pointer, size, writes}});
    if (block && writes) {
        block->writes++;
        block->is_unterminated = block->is_cleared = false;
    }
}

static int64_t cell_size(const Machine *m, const IrType *type)
{
    return type->kind == TYPE_REFERENCE || type->kind == TYPE_RECORD || !type->size ? pointer_size(m)
                                                                                    : (int64_t)type->size;
}

// What the handles that an unknown index may mean have in common.
static const void *common_identity(Machine *m, Value pointer, HandleKind kind)
{
    const struct Contents *contents = pointer.block->contents;
    const void *identity = NULL;
    bool has_any = false;
    for (uint32_t i = 0; i < contents->cells.count; i++) {
        const Cell *cell = &contents->cells.items[i];
        const Object *object = value_object_of(cell->value, kind);
        if (!object || !may_alias(pointer.block, cell, pointer.number))
            continue;
        identity = has_any ? model_identity_join(object, identity) : model_identity(object);
        has_any = true;
    }
    if (!has_any)
        identity = kernel_under_key(m, pointer.block, kind);
    return has_any || identity
               ? identity
               : field_summaries_recall(m->world->fields, pointer.block, pointer.number, kind);
}

static bool overlaps_a_cell(Value pointer, int64_t size)
{
    const struct Contents *contents = pointer.block->contents;
    for (uint32_t i = 0; i < contents->cells.count; i++)
        if (contents->cells.items[i].offset.sum == pointer.number.sum &&
            cell_within(&contents->cells.items[i],
                        (Extent){pointer.number.constant, end_of(pointer.number.constant, size)}))
            return true;
    return false;
}

static bool holds_any_text(const HostBlock *block)
{
    for (uint32_t i = 0; i < block->contents->cells.count; i++)
        if (block->contents->cells.items[i].is_text)
            return true;
    return false;
}

// A character, or what lies at an unknown index, may also be seen in another way, and so is no free input.
static Freedom freedom_at(Value pointer, const IrType *type)
{
    bool is_tied = pointer.number.sum || (type->kind == TYPE_INT && type->size == 1);
    return pointer.block->writes
               ? FREEDOM_GUESS
               : MAX(pointer.block->contents->freedom, is_tied ? FREEDOM_LATENT : FREEDOM_INPUT);
}

// The first look at memory that we know nothing of makes up a value, which later looks then agree with.
static Value first_look(Machine *m, Value pointer, const IrType *type)
{
    HostBlock *block = pointer.block;
    int64_t size = cell_size(m, type);
    if (block->contents->is_volatile || overlaps_a_cell(pointer, size) ||
        (size == 1 && holds_any_text(block)))
        return fresh_value(m, type);
    Fill fill = pointer.number.sum ? FILL_UNKNOWN : fill_at(block, pointer.number.constant);
    if (fill != FILL_UNKNOWN)
        return fill == FILL_ZERO ? value_of_int(0) : (Value){VALUE_UNSET};

    Value value = type->handle ? value_of_object(model_foreign(m->model, type->handle,
                                                               common_identity(m, pointer, type->handle)))
                               : any_value(m, type, freedom_at(pointer, type));
    if (value_block(value))
        value.block->contents->key = block->contents->key;
    if (type->handle == HANDLE_DEVICE && !pointer.number.sum)
        device_set_place(value.object, block, pointer.number.constant);
    if (pointer.number.sum && value.kind != VALUE_INT)
        invalidate_elements(m, pointer);
    value.is_wrapped = type->handle && (type->kind == TYPE_RECORD || pointer.is_wrapped);
    if (block->contents->cells.count < MAX_CELLS && !number_is_unknown(pointer.number)) {
        add_reference(m, value, block);
        LIST_PUSH(&m->arena, &block->contents->cells, (Cell){pointer.number, size, value});
    }
    return value;
}

Value load(Machine *m, Value pointer, const IrType *type, const IrNode *at)
{
    if (pointer.kind != VALUE_POINTER)
        return fresh_value(m, type);
    if (!is_scalar(type)) {
        pointer.kind = type->kind == TYPE_ARRAY ? VALUE_POINTER : VALUE_RECORD;
        pointer.pointee = type->kind == TYPE_ARRAY ? type->target : type;
        return pointer;
    }
    if (pointer.block->is_watched)
        touch(m, pointer, number_of(cell_size(m, type)), false, at);
    Cell *cell = cell_at(pointer);
    bool is_exact = cell && !cell->is_text && cell->size == cell_size(m, type);
    if (is_exact)
        cell->was_read = true;
    Value value = is_exact ? cell->value : first_look(m, pointer, type);
    value.is_wrapped &= value.kind != VALUE_HANDLE;
    return value.kind == VALUE_POINTER && type->kind == TYPE_POINTER ? seen_as(m, value, type->target)
                                                                     : value;
}

static uint32_t note_change(Machine *m, Value pointer, const Cell *cell, Value before)
{
    if (!m->loops.depth || pointer.number.sum || (before.kind != VALUE_INT && before.kind != VALUE_POINTER))
        return 0;
    LIST_PUSH(&m->arena, &m->loops.changes,
              (Change){pointer.block, pointer.number.constant, before, cell ? cell->last_change : 0});
    return m->loops.changes.count;
}

static Value value_before(Value pointer, const Cell *cell, int64_t size)
{
    if (cell)
        return cell->size == size ? cell->value : unknown_value();
    Fill fill = pointer.number.sum ? FILL_UNKNOWN : fill_at(pointer.block, pointer.number.constant);
    return fill == FILL_ZERO ? value_of_int(0) : (Value){fill == FILL_UNSET ? VALUE_UNSET : VALUE_UNKNOWN};
}

static bool is_kernel_or_program(Value value)
{
    return value.kind == VALUE_HANDLE &&
           (value.object->kind == HANDLE_KERNEL || value.object->kind == HANDLE_PROGRAM);
}

void store(Machine *m, Value pointer, const IrType *type, Value value, const IrNode *at)
{
    if (pointer.kind != VALUE_POINTER) {
        invalidate(m, value, MAY_KEEP);
        return;
    }
    int64_t size = cell_size(m, type);
    HostBlock *block = pointer.block;
    touch(m, pointer, number_of(size), true, at);
    const Cell *cell = cell_at(pointer);
    Value before = value_before(pointer, cell, size);
    uint32_t change = note_change(m, pointer, cell, before);
    if (block->contents->either)
        write_either(m, block);
    if (is_weak(m, block) || block->contents->either)
        value =
            join_values(m, block->contents->either ? number_unknown() : m->weak.guard, value, before, type);
    // A wrapper that is given a bare handle takes over one reference.
    if (value.kind == VALUE_HANDLE && pointer.is_wrapped && type->kind == TYPE_HANDLE)
        references_of(m, value.object)->owed++;
    if (value.kind == VALUE_UNKNOWN || (value.kind == VALUE_INT && number_is_unknown(value.number)))
        value = fresh_value(m, type);
    if (value.kind == VALUE_INT && block->contents->is_volatile)
        return;
    if (value.kind == VALUE_HANDLE)
        value.is_wrapped = type->kind == TYPE_RECORD || pointer.is_wrapped;
    if (is_kernel_or_program(value) && !value.object->is_foreign)
        field_summaries_learn(m->world->fields, block, pointer.number, value.object,
                              (Storer){m->frame->function, m->frame->site});
    put_cell(m, block, (Cell){pointer.number, size, value, .last_change = change}, at);
}

void fill_memory(Machine *m, Value pointer, Number size, Fill fill, const IrNode *at)
{
    if (pointer.kind != VALUE_POINTER)
        return;
    HostBlock *block = pointer.block;
    touch(m, pointer, size, true, at);
    if (block->contents->either)
        write_either(m, block);
    Extent extent = extent_of(pointer, size);
    bool is_certain = !is_weak(m, block) && !block->contents->either && !pointer.number.sum &&
                      (!size.sum || number_equal(size, block->size));
    for (uint32_t i = block->contents->cells.count; i-- > 0;) {
        const Cell *cell = &block->contents->cells.items[i];
        if (!cell_within(cell, extent))
            continue;
        if (!is_certain || !at)
            invalidate(m, cell->value.kind == VALUE_HANDLE ? cell->value : unknown_value(), MAY_KEEP);
        remove_cell(m, block, i, LOSS_OVERWRITTEN, at);
    }
    put_patch(m, block, extent, is_certain ? fill : FILL_UNKNOWN);
    block->is_cleared = fill == FILL_ZERO && block->kind == BLOCK_HEAP && number_equal(size, block->size);
}

static void copy_patches(Machine *m, HostBlock *to, const HostBlock *from, Extent extent, int64_t shift)
{
    for (uint32_t i = 0, count = from->contents->patches.count; i < count && to != from; i++) {
        Patch source = from->contents->patches.items[i];
        Extent part = {MAX(source.extent.begin, extent.begin), MIN(source.extent.end, extent.end)};
        if (part.begin < part.end)
            put_patch(m, to, (Extent){end_of(part.begin, shift), end_of(part.end, shift)}, source.fill);
    }
}

void copy_memory(Machine *m, Value to, Value from, Number size, const IrNode *at)
{
    touch(m, from, size, false, at);
    bool is_exact = to.kind == VALUE_POINTER && from.kind == VALUE_POINTER && !to.number.sum &&
                    !from.number.sum && !is_weak(m, to.block) &&
                    (!size.sum || number_equal(size, from.block->size));
    if (!is_exact) {
        if (from.kind == VALUE_POINTER)
            invalidate_extent(m, from.block, extent_of(from, size), MAY_KEEP);
        fill_memory(m, to, size, FILL_UNKNOWN, at);
        return;
    }
    // The two may overlap, so the cells are taken first.
    Extent extent = extent_of(from, size);
    int64_t shift = to.number.constant - from.number.constant;
    const struct Contents *source = from.block->contents;
    uint32_t count = source->cells.count;
    Cell *cells = arena_copy(&m->arena, source->cells.items, count * sizeof *cells);
    fill_memory(m, to, size, source->patches.count && to.block == from.block ? FILL_UNKNOWN : source->fill,
                at);
    copy_patches(m, to.block, from.block, extent, shift);
    for (uint32_t i = 0; i < count; i++) {
        if (!cell_within(&cells[i], extent))
            continue;
        cells[i].offset = number_add(cells[i].offset, number_of(shift));
        cells[i].last_change = 0;
        if (is_kernel_or_program(cells[i].value) && !cells[i].value.object->is_foreign)
            field_summaries_learn(m->world->fields, to.block, cells[i].offset, cells[i].value.object,
                                  (Storer){0});
        put_cell(m, to.block, cells[i], at);
    }
}
