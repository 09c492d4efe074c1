// Blocks die in the reverse order of their birth, after their destructors and with what they own.
#include "host/memory/lifetime.h"

#include "host/interpret/arithmetic.h"
#include "host/interpret/call.h"
#include "host/interpret/expression.h"
#include "host/interpret/initialize.h"
#include "host/library/threads.h"
#include "host/memory/escape.h"
#include "host/memory/memory.h"
#include "host/memory/references.h"

#include <string.h>

enum { MALLOC_ALIGNMENT = 16 };

Scope open_scope(const Machine *m)
{
    return (Scope){m->memory.live.count, m->handles.unheld.count};
}

static void run_destructors(Machine *m, Value object, const IrType *type, const IrNode *at);

// Up to the next one.
static Extent extent_of_field(Value record, const IrType *type, uint32_t index)
{
    uint64_t begin = type->fields[index].offset;
    uint64_t end = index + 1 < type->field_count ? type->fields[index + 1].offset : type->size;
    return extent_of(pointer_at(record, begin),
                     end > begin ? number_of((int64_t)(end - begin)) : number_unknown());
}

static void destroy_members(Machine *m, Value object, const IrType *type, const IrNode *at)
{
    for (uint32_t i = type->field_count; i-- > 0;)
        if (is_unknown_base(&type->fields[i]) && value_block(object))
            invalidate_extent(m, object.block, extent_of_field(object, type, i), MAY_KEEP);
        else if (needs_destructor(type->fields[i].type))
            run_destructors(m, pointer_at(object, type->fields[i].offset), type->fields[i].type, at);
}

static void run_destructors(Machine *m, Value object, const IrType *type, const IrNode *at)
{
    if (type->kind == TYPE_ARRAY)
        invalidate(m, object, MAY_KEEP);
    object.pointee = type;
    if (type->destructor)
        call_method(m, type->destructor, object, at);
    destroy_members(m, object, type, at);
}

// A compiler may elide the copies whose destructors these would be, so they run only where it cannot.
static void destroy(Machine *m, HostBlock *block, LossKind how, const IrNode *at)
{
    const IrType *type = block->type;
    if (type && type->kind != TYPE_POINTER && needs_destructor(type) && !block->contents->is_moved) {
        bool is_single = number_is(block->size, (int64_t)type->size);
        if (block->contents->is_temporary || !is_single)
            invalidate(m, pointer_to(block, type), MAY_KEEP);
        else
            run_destructors(m, pointer_to(block, type), type, at);
    }
    if (type && type->is_library && block->var)
        end_library_object(m, type);
    if (block->var && block->var->has_cleanup)
        invalidate(m, pointer_to(block, type), MAY_KEEP);
    for (uint32_t i = 0; i < block->contents->cells.count; i++) {
        HostBlock *owned = value_block(block->contents->cells.items[i].value);
        if (owned && owned->contents->owner == block && !owned->contents->may_have_moved) {
            owned->contents->owner = NULL;
            destroy(m, owned, how, at);
        }
    }
    block_end(m, block, how, at);
}

static void end_blocks(Machine *m, Scope scope, const IrNode *at, bool temporaries_only)
{
    if (has_ended(m) || (m->memory.live.count == scope.live && m->handles.unheld.count == scope.unheld))
        return;
    Flow flow = m->control.flow;
    const IrNode *jump = m->control.jump;
    m->control.flow = FLOW_NEXT;
    for (uint32_t i = m->memory.live.count; i-- > scope.live;) {
        HostBlock *block = m->memory.live.items[i];
        if (temporaries_only && !block->contents->is_temporary)
            continue;
        destroy(m, block, block->contents->is_temporary ? LOSS_DISCARDED : LOSS_OUT_OF_SCOPE, at);
        m->control.jump = jump;
        m->memory.live.count--;
        memmove(&m->memory.live.items[i], &m->memory.live.items[i + 1],
                (m->memory.live.count - i) * sizeof(HostBlock *));
    }
    settle_losses(m, scope.unheld);
    m->control.flow = has_ended(m) ? m->control.flow : flow;
}

void close_scope(Machine *m, Scope scope, const IrNode *at)
{
    end_blocks(m, scope, at, false);
}

void close_temporaries(Machine *m, Scope scope, const IrNode *at)
{
    end_blocks(m, scope, at, true);
}

void abandon_scope(Machine *m, Scope scope)
{
    for (; m->memory.live.count > scope.live; m->memory.live.count--)
        invalidate(m, pointer_to(m->memory.live.items[m->memory.live.count - 1], NULL), MAY_DO_ANYTHING);
}

void destroy_static(Machine *m, HostBlock *block, const IrNode *at)
{
    const IrType *type = block->type;
    if (type && needs_destructor(type) && number_is(block->size, (int64_t)type->size))
        run_destructors(m, pointer_to(block, type), type, at);
    for (uint32_t i = 0; i < block->contents->cells.count; i++) {
        HostBlock *owned = value_block(block->contents->cells.items[i].value);
        if (owned && owned->contents->owner == block && !owned->contents->may_have_moved) {
            owned->contents->owner = NULL;
            destroy_static(m, owned, at);
        }
    }
}

void keep_temporaries(Machine *m, Scope scope)
{
    for (uint32_t i = scope.live; i < m->memory.live.count; i++)
        m->memory.live.items[i]->contents->is_temporary = false;
}

void end_record(Machine *m, HostBlock *record, const IrFunction *clean_up)
{
    Scope scope = open_scope(m);
    const IrType *class = clean_up->kind == FUNCTION_DESTRUCTOR ? ir_class_of(clean_up) : NULL;
    if (class)
        destroy_members(m, pointer_to(record, class), class, clean_up->body);
    // The destructor that we did not run may release the rest.
    if (!class && needs_destructor(record->type))
        invalidate(m, pointer_to(record, NULL), MAY_KEEP);
    record->contents->is_moved = true;
    destroy(m, record, LOSS_LEFT_OUT, clean_up->body);
    close_scope(m, scope, clean_up->body);
}

HostBlock *allocate(Machine *m, Number size, Fill fill, const char *allocator, const IrNode *at)
{
    HostBlock *block = block_new(m, BLOCK_HEAP, size, NULL, fill);
    block->alignment = MALLOC_ALIGNMENT;
    block->allocator = allocator;
    block->is_cleared = fill == FILL_ZERO;
    block->made = site_at(m, at);
    return block;
}

static bool surely_frees(Machine *m, Value pointer)
{
    if (pointer.kind != VALUE_POINTER)
        return false;
    if (number_is(pointer.number, 0) && !is_weak(m, pointer.block))
        return true;
    invalidate(m, pointer, MAY_KEEP);
    return false;
}

void deallocate(Machine *m, Value pointer, const IrNode *at)
{
    if (surely_frees(m, pointer))
        block_end(m, pointer.block, LOSS_FREED, at);
}

Value evaluate_new(Machine *m, const IrNode *node)
{
    const IrType *type = node->type->target;
    const IrNode *count = ir_child(node, 0), *initializer = ir_child(node, 1);
    if (!type)
        return unknown_value();
    Number size = number_mul(count ? number_of_value(m, evaluate(m, count)) : number_of(1), size_of(type));
    HostBlock *block = allocate(m, size, count && initializer ? FILL_UNKNOWN : FILL_UNSET, "new", node);
    block->type = type;
    block->alignment = MAX(block->alignment, type->alignment);
    if (initializer && !count)
        initialize(m, pointer_to(block, type), type, initializer);
    return pointer_to(block, type);
}

void evaluate_delete(Machine *m, const IrNode *node)
{
    Value pointer = evaluate(m, node->children[0]);
    if (pointer.kind == VALUE_HANDLE)
        report_misuse(m, node, (HandleMisuse){MISUSE_AS_DATA, pointer, node->children[0], "delete"});
    if (surely_frees(m, pointer))
        destroy(m, pointer.block, LOSS_FREED, node);
}
