// Answers the clGet*Info queries whose result is an object or a number that the model knows.
#include "api/info.h"
#include "model/device.h"
#include "model/memory.h"
#include "model/queue.h"
#include "model/state.h"

#include <CL/cl.h>

static Object *known_object(const Object *asked, const InfoQuery *query)
{
    switch (query->value) {
    case CL_QUEUE_DEVICE:
        return asked->queue->device;
    case CL_CONTEXT_DEVICES:
        return asked->devices->is_complete ? asked->devices->devices[0] : NULL;
    case CL_KERNEL_PROGRAM:
        return asked->kernel->program;
    case CL_EVENT_COMMAND_QUEUE:
        return asked->event->queue;
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return asked->memory->parent;
    default:
        return query->class == INFO_CONTEXT ? asked->context : NULL;
    }
}

static void borrow(Model *model, Call *call, Object *asked, const InfoQuery *query)
{
    Object *answer = asked ? known_object(asked, query) : NULL;
    if (call->is_live && !answer)
        answer = value_object(argument_item(call_argument(call, ROLE_INFO_VALUE), 0));
    // Every object has a context, and it stays the same. Other answers may be null.
    if (!call->is_live && !answer && query->class == INFO_CONTEXT) {
        answer = model_foreign(model, HANDLE_CONTEXT, NULL);
        answer->is_only_borrowed = true;
        if (asked)
            asked->context = object_pin(answer);
    }
    if (answer) {
        answer->borrowed = call->site;
        answer->references_when_borrowed = answer->references;
        call->result = value_of_object(answer);
        call->result.origin = call->site->node;
    }
}

void query_apply(Model *model, Call *call)
{
    const InfoQuery *query = info_find((int64_t)call_bits(call, ROLE_INFO_NAME));
    if (!query || query->function != call->function->id || value_is_null(call_value(call, ROLE_INFO_VALUE)))
        return;
    Object *asked = call_handle(call, call->function->roles[0]);
    if (asked && query->value == CL_KERNEL_LOCAL_MEM_SIZE)
        kernel_use_args(asked);
    else if (info_handle(query))
        borrow(model, call, asked, query);
    else if (asked && query->value == CL_MEM_SIZE && !number_is_unknown(asked->memory->size))
        call->result = value_of_number(asked->memory->size);
    else if (asked && (query->value == CL_MEM_TYPE || query->function == API_clGetImageInfo))
        asked->memory->is_kind_asked = true;
    // The program may go on to release as many references as the driver says, which we cannot foresee.
    else if (asked && !call->is_live && g_str_has_suffix(query->name, "_REFERENCE_COUNT"))
        asked->has_escaped = true;
}
