// Sweeps the memory that a value leads to, and visits each block once.
#include "host/memory/escape.h"

#include "host/explore/interlude.h"
#include "host/interpret/symbols.h"
#include "host/memory/memory.h"
#include "host/memory/references.h"
#include "host/memory/texts.h"

void escape_object(Machine *m, Object *object)
{
    m->unseen.model_has_changed |= !object->has_escaped;
    model_escape(m->model, object);
}

static void sweep_block(Machine *m, HostBlock *block, Extent extent, Invalidation how);

static void sweep_either(Machine *m, const HostBlock *block, Invalidation how)
{
    for (int i = 0; block->contents->either && i < 2; i++)
        sweep_block(m, block->contents->either[i].block, WHOLE_BLOCK, how);
}

void write_either(Machine *m, HostBlock *block)
{
    block->contents->sweep = ++m->memory.sweep;
    block->contents->swept_for = UINT32_MAX;
    sweep_either(m, block, MAY_CHANGE);
}

// The code may have put another handle there, though hardly one of another kernel.
static void sweep_handle(Machine *m, HostBlock *block, Cell *cell, Invalidation how)
{
    Object *object = cell->value.object;
    if (how & MAY_KEEP)
        escape_object(m, object);
    if (how != MAY_DO_ANYTHING || (object->is_foreign && !object->released))
        return;
    drop_reference(m, cell->value, NULL, LOSS_OVERWRITTEN, NULL);
    cell->value.object = model_foreign(m->model, object->kind, model_identity(object));
    cell->value.object->name = object->name;
    add_reference(m, cell->value, block);
}

// False where the cell no longer holds.
static bool sweep_cell(Machine *m, HostBlock *block, Cell *cell, Invalidation how)
{
    bool may_change = how & MAY_CHANGE;
    if (cell->value.kind == VALUE_HANDLE) {
        sweep_handle(m, block, cell, how);
        return true;
    }
    // A setting that the path has branched on is taken to stay, or the path could go both ways on it.
    if (cell->value.kind == VALUE_INT &&
        (path_constrains(m->symbols.path, cell->value.number) || is_own_setting(m, block, cell)))
        return true;
    if (cell->value.kind == VALUE_FUNCTION && cell->value.function->is_lambda && how & MAY_KEEP)
        LIST_PUSH(&m->arena, &m->unseen.reached, cell->value);
    if (cell->value.kind != VALUE_POINTER)
        return !may_change || cell->value.kind == VALUE_FUNCTION;

    // A pointer stays, since few functions replace one, but what it points to may have been resized.
    HostBlock *target = cell->value.block;
    bool is_const = cell->value.pointee && cell->value.pointee->is_const;
    if (may_change && (target->kind == BLOCK_HEAP || target->kind == BLOCK_UNKNOWN))
        target->size = number_unknown();
    // The elements of a constant container are constant too.
    if (how & MAY_CHANGE_BEYOND && target->contents->owner != block)
        how = (how & MAY_KEEP) | MAY_CHANGE;
    sweep_block(m, target, WHOLE_BLOCK, is_const ? as_constant(how) : how);
    return !may_change || !target->ended;
}

static void sweep_block(Machine *m, HostBlock *block, Extent extent, Invalidation how)
{
    struct Contents *contents = block->contents;
    uint32_t done = contents->sweep == m->memory.sweep ? contents->swept_for : 0;
    if (!(how & ~done) || block->kind == BLOCK_LITERAL)
        return;
    if (extent.begin <= 0 && extent.end == INT64_MAX) {
        contents->sweep = m->memory.sweep;
        contents->swept_for = done | how | (how & MAY_CHANGE ? MAY_CHANGE_BEYOND : 0);
    }
    m->budget.steps_left -= contents->cells.count / 16;
    block->has_escaped |= how & MAY_KEEP;
    sweep_either(m, block, how);
    if (how & MAY_CHANGE) {
        touch(m, pointer_to(block, NULL), block->size, true, NULL);
        put_patch(m, block, extent, FILL_UNKNOWN);
    }
    // A pointer may lead back here, and that sweep remove cells.
    for (uint32_t i = contents->cells.count; i-- > 0;) {
        uint32_t count = contents->cells.count;
        if (i < count && cell_within(&contents->cells.items[i], extent) &&
            !sweep_cell(m, block, &contents->cells.items[i], how) && contents->cells.count == count)
            remove_cell(m, block, i, LOSS_OVERWRITTEN, NULL);
    }
}

void invalidate_extent(Machine *m, HostBlock *block, Extent extent, Invalidation how)
{
    m->memory.sweep++;
    sweep_block(m, block, extent, how);
}

// A pointer to a field reaches that field, and a pointer into an array the rest of the array.
static Extent reach_of(Value pointer)
{
    const IrType *whole = pointer.block->type, *part = pointer.pointee;
    Extent extent = extent_of(pointer, number_unknown());
    bool is_field = whole && part && part->size && part->size < whole->size && extent.end == INT64_MAX &&
                    whole->kind == TYPE_RECORD && (part->kind != TYPE_RECORD || pointer.number.constant != 0);
    return is_field && part->size > 1 ? extent_of(pointer, number_of((int64_t)part->size)) : extent;
}

void invalidate(Machine *m, Value value, Invalidation how)
{
    if (value.kind == VALUE_HANDLE && how & MAY_KEEP)
        escape_object(m, value.object);
    if (value.kind != VALUE_POINTER && value.kind != VALUE_RECORD)
        return;
    invalidate_extent(m, value.block, reach_of(value), how);
    if (how & MAY_CHANGE)
        forget_text_from(m, value);

    // Whoever is given the address of a pointer or a number means to set it.
    const Cell *cell = cell_at(value);
    if (how & MAY_CHANGE && value.pointee && is_scalar(value.pointee) && cell &&
        cell->value.kind != VALUE_HANDLE)
        remove_cell(m, value.block, cell - value.block->contents->cells.items, LOSS_OVERWRITTEN, NULL);
}

void invalidate_elements(Machine *m, Value pointer)
{
    const struct Contents *contents = pointer.block->contents;
    Extent array = extent_of(pointer, number_unknown());
    m->memory.sweep++;
    for (uint32_t i = 0; i < contents->cells.count; i++) {
        Value element = contents->cells.items[i].value;
        if (!cell_within(&contents->cells.items[i], array))
            continue;
        if (element.kind == VALUE_HANDLE)
            escape_object(m, element.object);
        else if (element.kind == VALUE_POINTER && element.block != pointer.block)
            sweep_block(m, element.block, WHOLE_BLOCK, MAY_DO_ANYTHING);
    }
}

static void sweep_globals(Machine *m, IrStorage least, Invalidation how)
{
    m->memory.sweep++;
    m->budget.steps_left -= m->memory.globals.count / 16;
    bool is_plain_code = least == STORAGE_STATIC && how == MAY_CHANGE;
    for (uint32_t i = 0; i < m->memory.globals.count; i++) {
        const IrVar *var = m->memory.globals.items[i]->var;
        if (var->storage >= least && !(is_plain_code && is_opencl_state(m->world->effect_table, var)))
            sweep_block(m, m->memory.globals.items[i], WHOLE_BLOCK, how);
    }
}

// The files that use OpenCL were all read, so the others may change our numbers but hardly touch our handles,
// unless the user gave us only a part of the program.
void run_unseen_code(Machine *m)
{
    m->unseen.code_ran = true;
    sweep_globals(m, STORAGE_EXTERN, MAY_CHANGE);
    for (uint32_t i = m->unseen.texts.count - MIN(m->unseen.texts.count, MOST_LENT);
         i < m->unseen.texts.count; i++)
        if (!m->unseen.texts.items[i]->is_watched)
            sweep_block(m, m->unseen.texts.items[i], WHOLE_BLOCK, MAY_CHANGE);
    sweep_globals(m, STORAGE_EXTERN, MAY_KEEP);
    while (m->handles.exposed.count)
        escape_object(m, m->handles.exposed.items[--m->handles.exposed.count]);
    if (m->unseen.model_has_changed)
        model_unseen_code(m->model);
    m->unseen.model_has_changed = false;
}

void run_skipped_code(Machine *m, Invalidation how)
{
    m->unseen.skipped_code_ran = true;
    sweep_globals(m, STORAGE_STATIC, how);
    if (how & MAY_KEEP)
        run_unseen_code(m);
}
