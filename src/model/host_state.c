// Follows the host's accesses to memory that OpenCL has a share in.
#include "model/host_state.h"

#include "model/memory.h"
#include "model/state.h"

HostState *host_watch(Model *model, HostBlock *block)
{
    if (!block->state)
        block->state = ARENA_NEW(&model->arena, HostState);
    block->is_watched = true;
    return block->state;
}

// An array of any length reaches each fixed index, for some input.
static bool grows_over(const HostAccess *array, const HostAccess *element)
{
    const IrType *whole = array->pointer.block->type;
    return number_is(array->pointer.number, 0) && array->size.sum && !number_is_unknown(array->size) &&
           !element->pointer.number.sum && element->pointer.number.constant >= 0 && !element->size.sum &&
           !(whole && whole->kind != TYPE_INT && whole->kind != TYPE_FLOAT);
}

bool host_accesses_meet(const HostAccess *a, const HostAccess *b)
{
    const HostBlock *block = value_block(a->pointer);
    return block && block == value_block(b->pointer) &&
           (ranges_meet((Range){a->pointer.number, a->size}, (Range){b->pointer.number, b->size},
                        block->size) ||
            grows_over(a, b) || grows_over(b, a));
}

void host_apply_access(const HostAccess *access, const Site *site)
{
    HostState *state = value_block(access->pointer) ? access->pointer.block->state : NULL;
    if (!state)
        return;
    state->is_written |= access->writes;
    for (uint32_t i = 0; i < state->buffers.count; i++) {
        Object *buffer = state->buffers.items[i];
        Storage *storage = memory_storage(buffer);
        if (!host_accesses_meet(access, &(HostAccess){buffer->memory->host, buffer->memory->size}))
            continue;
        storage->device_change = NULL; // overwritten, or read and so judged
        if (!access->writes || memory_mapping_count(buffer))
            continue;
        if (!storage->last_launch)
            storage->first_fill = site;
        else if (!storage->host_change)
            storage->host_change = site;
    }
}
