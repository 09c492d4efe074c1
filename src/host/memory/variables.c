// A static is initialized when the path first names it, and is unknown if unfollowed code may have set it.
#include "host/memory/variables.h"

#include "host/explore/interlude.h"
#include "host/interpret/arithmetic.h"
#include "host/interpret/assignment.h"
#include "host/interpret/closure.h"
#include "host/interpret/exit.h"
#include "host/interpret/expression.h"
#include "host/interpret/initialize.h"
#include "host/interpret/weak.h"
#include "host/memory/memory.h"
#include "host/memory/texts.h"

HostBlock *variable_block(Machine *m, const IrVar *var, BlockKind kind, Fill fill)
{
    const IrType *type = var->type;
    HostBlock *block = block_new(m, kind, size_of(type), type, fill);
    block->name = var->name;
    block->var = var;
    block->alignment = type->alignment;
    return block;
}

// Whether the variable still has the value that it started with, where the path first looks at it.
static bool is_pristine(const Machine *m, const IrVar *var)
{
    if (!may_change(m->world->effect_table, var))
        return true;
    return (is_main(m->entry) || m->world->cycle) && !m->unseen.skipped_code_ran &&
           !(m->unseen.code_ran && var->storage == STORAGE_EXTERN);
}

static void initialize_static(Machine *m, HostBlock *block, const IrNode *initializer)
{
    Weakness weak = m->weak;
    m->weak = strong();
    initialize(m, pointer_to(block, block->type), block->type, initializer);
    m->weak = weak;
}

static HostBlock *static_block(Machine *m, const IrVar *named)
{
    const IrVar *defined = linker_variable(m->world->linker, named, m->frame->function->unit, m->entry->unit);
    const IrVar *var = defined ? defined : named;
    const void *key = var->storage == STORAGE_EXTERN ? (const void *)var->link : var;
    HostBlock *block = g_hash_table_lookup(m->memory.statics, key);
    if (block)
        return block;

    bool is_known = defined && is_pristine(m, var);
    block = variable_block(m, var, BLOCK_STATIC, is_known ? FILL_ZERO : FILL_UNKNOWN);
    block->contents->serial = 0;
    g_hash_table_insert(m->memory.statics, (void *)key, block);
    if (may_change(m->world->effect_table, var))
        LIST_PUSH(&m->arena, &m->memory.globals, block);
    const Status *calls_before = m->calls.statuses;
    if (is_known && var->initializer)
        initialize_static(m, block, var->initializer);
    if (m->world->cycle && may_change(m->world->effect_table, var))
        pass_interlude_for(m, block);
    // One at file scope is really made before `main` begins.
    if (is_known && !var->is_thread_local)
        destroy_at_exit(m, block, m->calls.statuses == (var->owner ? NULL : calls_before));
    return block;
}

// A thread of OpenMP may have been here before, so no copy is taken to be new.
static HostBlock *thread_copy(Machine *m, const IrVar *var)
{
    void *key = GSIZE_TO_POINTER(hash_mix((uintptr_t)m->threads.current, (uintptr_t)var));
    HostBlock *block = g_hash_table_lookup(m->memory.statics, key);
    if (!block) {
        block = variable_block(m, var, BLOCK_UNKNOWN, FILL_UNKNOWN);
        g_hash_table_insert(m->memory.statics, key, block);
    }
    return block;
}

Value locate_variable(Machine *m, const IrVar *var)
{
    if (var->is_thread_local && m->threads.current->parent)
        return pointer_to(thread_copy(m, var), var->type);
    if (var->storage >= STORAGE_STATIC) {
        HostBlock *block = g_hash_table_lookup(m->memory.statics, var);
        if (!block) {
            block = static_block(m, var);
            g_hash_table_insert(m->memory.statics, (void *)var, block);
        }
        return pointer_to(block, var->type);
    }
    // A lambda's body names the variables of a frame further out, or its own copies of them.
    Frame *frame = m->frame;
    for (; frame; frame = frame->caller) {
        HostBlock *copy = frame->closure ? captured_block(frame->closure, var) : NULL;
        if (copy)
            return pointer_to(copy, var->type);
        if (frame->function == var->owner && frame->vars)
            break;
    }
    HostBlock *block = frame ? frame->vars[var->slot] : g_hash_table_lookup(m->memory.statics, var);
    if (!block) {
        // A goto passed over its declaration, or its frame is gone.
        block = variable_block(m, var, BLOCK_UNKNOWN, FILL_UNKNOWN);
        if (frame)
            frame->vars[var->slot] = block;
        else
            g_hash_table_insert(m->memory.statics, (void *)var, block);
    }
    return pointer_to(block, var->type);
}

Value locate_literal(Machine *m, const IrNode *literal)
{
    HostBlock *block = g_hash_table_lookup(m->memory.statics, literal);
    if (!block) {
        block = text_value(m, text_of_literal(m, literal), BLOCK_LITERAL).block;
        block->size = number_of(literal->string->length + 1);
        block->type = literal->type;
        g_hash_table_insert(m->memory.statics, (void *)literal, block);
    }
    return pointer_to(block, literal->type);
}

Value begin_variable(Machine *m, const IrVar *var, const IrNode *at)
{
    HostBlock *block =
        variable_block(m, var, BLOCK_STACK, var->type->kind == TYPE_UNKNOWN ? FILL_UNKNOWN : FILL_UNSET);
    block->made = at && m->frame->forks ? site_at(m, at) : NULL;
    if (var->owner == m->frame->function)
        m->frame->vars[var->slot] = block;
    LIST_PUSH(&m->arena, &m->memory.live, block);
    return pointer_to(block, var->type);
}

static void name_content(Machine *m, Value slot, const IrVar *var)
{
    const Cell *cell = cell_at(slot);
    if (cell && (is_scalar(var->type) || var->type->is_library))
        name_value(m, cell->value, var->name);
}

static Number variable_size(Machine *m, const IrNode *declaration)
{
    const IrType *type = declaration->var->type;
    Number count = number_of(1);
    for (uint32_t i = 1; ir_child(declaration, i) && type->kind == TYPE_ARRAY; i++, type = type->target)
        count = number_mul(count, number_of_value(m, evaluate(m, declaration->children[i])));
    return number_mul(count, size_of(type));
}

void declare_variable(Machine *m, const IrNode *declaration)
{
    const IrVar *var = declaration->var;
    const IrNode *initializer = ir_child(declaration, 0);
    if (var->storage >= STORAGE_STATIC)
        return;
    Value slot = begin_variable(m, var, declaration);
    if (ir_child(declaration, 1))
        slot.block->size = variable_size(m, declaration);
    if (initializer)
        initialize(m, slot, var->type, initializer);
    name_content(m, slot, var);
}

void bind_variable(Machine *m, const IrVar *var, Value source, const IrNode *at)
{
    Value slot = begin_variable(m, var, at);
    if (var->type->kind == TYPE_REFERENCE)
        store(m, slot, var->type, source, at);
    else
        assign_value(m, slot, var->type, load(m, source, var->type, at), at);
}
