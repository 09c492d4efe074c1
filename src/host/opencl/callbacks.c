#include "host/opencl/callbacks.h"

#include "host/memory/escape.h"
#include "model/queue.h"
#include "query/syntax.h"

static bool may_complete_event(const IrNode *node, const void *machine)
{
    if (node->kind != IR_CALL)
        return node->kind == IR_UNKNOWN;
    const IrFunction *callee = ir_callee(node);
    if (node->api)
        return node->api->id == API_clSetUserEventStatus;
    if (callee && callee->is_library)
        return g_str_equal(callee->name, "cl::UserEvent::setStatus");
    return !callee || function_flags(machine, callee) & EFFECT_OPENCL;
}

void note_callback(Machine *m, Value callback)
{
    const IrNode *body = callback.kind == VALUE_FUNCTION ? callback.function->body : NULL;
    if (!value_is_null(callback) && (!body || find_node(body, may_complete_event, m)))
        model_share_user_events(m->model);
}

// A library's users may call its other entry points from any thread.
void note_user_event_holder(Machine *m, Object *object, const HostBlock *block)
{
    if (object->kind != HANDLE_EVENT || !object->event->is_user || block->kind == BLOCK_STACK ||
        block->kind == BLOCK_HEAP)
        return;
    const Frame *entry = m->frame;
    while (entry->caller)
        entry = entry->caller;
    if (!is_main(entry->function))
        escape_object(m, object);
}
