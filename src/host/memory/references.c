// A handle is lost when its last cell goes and the statement ends with no new one.
#include "host/memory/references.h"

#include "host/memory/escape.h"
#include "host/memory/memory.h"
#include "host/opencl/api_call.h"
#include "host/opencl/callbacks.h"
#include "host/opencl/status.h"

struct HandleReferences *references_of(Machine *m, Object *object)
{
    if (!object->handle_references) {
        object->handle_references = ARENA_NEW(&m->arena, struct HandleReferences);
        object->handle_references->serial = m->memory.serial;
    }
    return object->handle_references;
}

void track_new_object(Machine *m, Object *object, Status *status)
{
    struct HandleReferences *references = references_of(m, object);
    references->status = status;
    references->loss = (Loss){object, LOSS_DISCARDED};
    references->last_drop = object->made;
    LIST_PUSH(&m->arena, &m->handles.made, object);
    LIST_PUSH(&m->arena, &m->handles.unheld, object);
}

bool is_exposed(const HostBlock *block)
{
    return (block->kind == BLOCK_UNKNOWN && !block->contents->is_subject) || block->has_escaped ||
           (block->var && block->var->storage == STORAGE_EXTERN);
}

void add_reference(Machine *m, Value value, HostBlock *block)
{
    if (block && is_exposed(block) && value.kind == VALUE_POINTER)
        value.block->has_escaped = true;
    if (value.kind != VALUE_HANDLE)
        return;
    struct HandleReferences *references = references_of(m, value.object);
    references->cells++;
    references->wrappers += value.is_wrapped;
    if (block)
        note_user_event_holder(m, value.object, block);
    if (block && is_exposed(block) && !value.object->has_escaped)
        LIST_PUSH(&m->arena, &m->handles.exposed, value.object);
}

// A jump out of the middle of a function or a loop loses a handle on its own path only.
static bool leaves_early(const Machine *m, const IrNode *at)
{
    const IrNode *body = m->frame->function->body;
    return at == m->control.jump && at->kind != IR_GOTO && at != ir_child(body, body->count - 1);
}

// Any other loss is a leak only if no path that makes the object keeps or releases it.
static uint64_t leak_place(const Machine *m, const Object *object)
{
    return hash_mix(object->made ? object->made->place : 0, m->calls.failed_place);
}

void drop_reference(Machine *m, Value value, const HostBlock *block, LossKind how, const IrNode *at)
{
    if (value.kind != VALUE_HANDLE)
        return;
    Object *object = value.object;
    struct HandleReferences *references = references_of(m, object);
    references->cells--;
    references->wrappers -= value.is_wrapped;
    references->needs_name |= block && how != LOSS_OVERWRITTEN && object->name == block->name;
    if (references->cells && !(value.is_wrapped && !references->wrappers))
        return;
    // A widened pass stands for many, among which the handle may have been dealt with.
    if (!at || (references->serial <= m->loops.widened_since && m->loops.widened_since)) {
        escape_object(m, object);
        return;
    }
    Site *site = site_at(m, at);
    site->place = leaves_early(m, at) ? hash_mix(site->place, leak_place(m, object)) : leak_place(m, object);
    references->loss = (Loss){object, how, has_failed(m)};
    references->last_drop = site;
    LIST_PUSH(&m->arena, &m->handles.unheld, object);
}

void settle_losses(Machine *m, uint32_t first)
{
    for (uint32_t i = first; i < m->handles.unheld.count; i++) {
        Object *object = m->handles.unheld.items[i];
        struct HandleReferences *references = object->handle_references;
        // A call that fails, as its test expects, makes nothing.
        if (references->status && is_refused_on_purpose(references->status))
            escape_object(m, object);
        for (; !references->wrappers && references->owed && !object->has_escaped; references->owed--)
            count_reference(m, api_handles[object->kind].release, object, references->last_drop->node);
        if (references->cells || references->is_lost || object->has_escaped || object->is_foreign)
            continue;
        references->is_lost = true;
        emit(m, (Step){STEP_LOSS, references->last_drop, .loss = references->loss});
    }
    m->handles.unheld.count = MIN(first, m->handles.unheld.count);
}

bool is_refusal(const IrType *type, Value result)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_BOOL
               ? value_is_null(result)
               : result.kind == VALUE_INT && !result.number.sum && result.number.constant < 0;
}

void note_return(Machine *m, const IrNode *jump, Value result)
{
    const IrFunction *function = m->frame->function;
    if (m->weak.before || jump == ir_child(function->body, function->body->count - 1) ||
        !is_refusal(function->result, result))
        return;
    for (uint32_t i = 0; i < m->handles.made.count; i++) {
        const Object *object = m->handles.made.items[i];
        object->handle_references->is_abandoned |= object->made && object->made->function == function;
    }
}

void vouch_for_held_objects(Machine *m)
{
    for (uint32_t i = 0; i < m->handles.made.count; i++) {
        const Object *object = m->handles.made.items[i];
        bool is_left = has_ended(m) || (object->handle_references->is_abandoned && object->references > 0);
        if (!object->handle_references->is_lost && (!is_left || object->has_escaped))
            evidence_visit(m->world->evidence, leak_place(m, object));
    }
}
