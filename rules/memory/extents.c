// Reads transfers, maps and new buffers into one shape.
#include "rules/memory/extents.h"

#include "model/memory.h"

static BufferSide side_of(const Call *call, ApiRole memory, ApiRole offset)
{
    const Object *object = call_handle(call, memory);
    bool is_buffer = object && object->memory->kind == MEMORY_BUFFER;
    return (BufferSide){is_buffer ? object : NULL, call_argument(call, offset)};
}

bool call_extents(const Call *call, Extents *extents)
{
    ApiAction action = call->function->action;
    if (action != ACTION_TRANSFER && action != ACTION_MAP && call->function->result != RESULT_MEM &&
        call->function->id != API_clSVMAlloc)
        return false;
    *extents = (Extents){call_argument(call, ROLE_SIZE)};
    if (action == ACTION_TRANSFER) {
        extents->buffers[0] = side_of(call, ROLE_SRC_MEM, ROLE_SRC_OFFSET);
        extents->buffers[1] = side_of(call, ROLE_DST_MEM, ROLE_DST_OFFSET);
        extents->hosts[0] = call_value(call, ROLE_SRC_HOST);
        extents->hosts[1] = call_value(call, ROLE_DST_HOST);
        const Argument *host =
            call_argument(call, call_argument(call, ROLE_SRC_HOST) ? ROLE_SRC_HOST : ROLE_DST_HOST);
        extents->host_node = host ? host->node : NULL;
    } else {
        extents->buffers[0] = side_of(call, ROLE_MEM, ROLE_OFFSET);
        extents->hosts[0] = call_value(call, action == ACTION_MAP ? ROLE_SVM_PTR : ROLE_HOST_PTR);
    }
    return extents->size;
}

Value extents_host(const Extents *extents)
{
    return value_block(extents->hosts[0]) ? extents->hosts[0] : extents->hosts[1];
}

const IrType *data_element(Value pointer)
{
    const IrType *element = value_element(pointer);
    return element && element->size > 1 ? element : NULL;
}

Number side_size(const BufferSide *side)
{
    return side->object ? side->object->memory->size : number_unknown();
}
