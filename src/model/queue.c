// Reads queues and events from the calls that make them.
#include "model/queue.h"

#include "model/state.h"

#include <CL/cl.h>

static bool listed_properties(const Argument *list, int64_t *properties)
{
    *properties = 0;
    if (value_is_null(list->value))
        return true;
    int64_t key;
    for (uint32_t i = 0; value_constant(argument_item(list, i), &key); i += 2) {
        if (key == 0)
            return true;
        if (key == CL_QUEUE_PROPERTIES)
            return value_constant(argument_item(list, i + 1), properties);
    }
    return false;
}

void queue_init(Object *object, const Call *call)
{
    Queue *queue = object->queue = g_new0(Queue, 1);
    if (!call)
        return;
    queue->device = object_pin(call_handle(call, ROLE_DEVICE));
    const Argument *list = call_argument(call, ROLE_PROPERTIES);
    int64_t properties;
    queue->has_properties = list ? listed_properties(list, &properties)
                                 : value_constant(call_value(call, ROLE_QUEUE_FLAGS), &properties);
    queue->properties = queue->has_properties ? properties : 0;
}

void event_init(Object *object, const Call *call)
{
    Event *event = object->event = g_new0(Event, 1);
    if (!call)
        return;
    event->queue = object_pin(call_handle(call, ROLE_QUEUE));
    event->is_user = call->function->id == API_clCreateUserEvent;
}

void queue_forget_properties(const Call *call)
{
    Object *queue = call_handle(call, ROLE_QUEUE);
    if (queue)
        *queue->queue = (Queue){queue->queue->device, .pending = queue->queue->pending};
}
