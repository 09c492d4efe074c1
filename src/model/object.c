// The making and the end of objects, and their reference counts.
#include "model/kernel.h"
#include "model/memory.h"
#include "model/queue.h"
#include "model/state.h"

// The context that a call works in: the one that it names, or that of its first object.
static Object *context_of(const Call *call)
{
    Object *first = value_object(call->arguments[0].value);
    return !first ? NULL : first->kind == HANDLE_CONTEXT ? first : first->context;
}

static Object *owner_of(const Object *object)
{
    if (object->kind == HANDLE_MEM && object->memory->parent)
        return object->memory->parent;
    if (object->kind == HANDLE_KERNEL && object->kernel->program)
        return object->kernel->program;
    if (object->kind == HANDLE_EVENT && object->event->queue)
        return object->event->queue;
    return object->context;
}

static void init_kind(Model *model, Object *object, const Call *call, const void *identity)
{
    switch (object->kind) {
    case HANDLE_PLATFORM:
    case HANDLE_DEVICE:
        device_init(object, call);
        break;
    case HANDLE_CONTEXT:
        context_init(object, call);
        break;
    case HANDLE_QUEUE:
        queue_init(object, call);
        break;
    case HANDLE_MEM:
        memory_init(model, object, call);
        break;
    case HANDLE_EVENT:
        event_init(object, call);
        break;
    case HANDLE_PROGRAM:
        program_init(object, model->kernels, call, identity);
        break;
    case HANDLE_KERNEL:
        kernel_init(object, model->kernels, call, identity);
        for (uint32_t i = 0; i < object->kernel->args.count; i++)
            object_pin(value_object(object->kernel->args.items[i].value));
        break;
    default:
        break;
    }
}

Object *object_new(Model *model, HandleKind kind, const Call *call, const void *identity)
{
    Object *object = g_new(Object, 1);
    *object = (Object){kind, .is_foreign = true, .pins = 1, .link.data = object, .siblings = &model->objects};
    g_queue_push_tail_link(&model->objects, &object->link);
    object->made_at = object->used_at = model->steps;
    object->ingredients = call ? call_ingredients(call) : hash_mix(model->steps, model->objects.length);
    if (call) {
        object->made = call->site;
        object->maker = call->function;
        object->context = object_pin(context_of(call));
        object->is_wrapped = call->through_bindings;
        // Platforms and whole devices are listed, not made, and have no count.
        object->is_foreign = call->function->action == ACTION_LIST;
        object->references = !object->is_foreign;
    }
    init_kind(model, object, call, identity);
    object->owner = object_pin(owner_of(object));
    if (object->owner)
        object->owner->dependents++;
    return object;
}

void object_retain(Object *object, const Call *call)
{
    // How often a loop runs is not known, and so neither is the count after it.
    const IrNode *loop = call->site->loop;
    if (loop && !call->through_bindings && object->retained && object->retained->place == call->site->place &&
        object->references > 1)
        object->has_escaped = true;
    object->references++;
    object->retained = call->site;
}

static bool releases_borrowed(const Call *call, const Object *object)
{
    return object->borrowed && object->borrowed->node &&
           object->borrowed->node == call->arguments[0].value.origin &&
           object->references <= object->references_when_borrowed && !object->is_lost;
}

void object_release(Object *object, const Call *call)
{
    if (releases_borrowed(call, object))
        object->borrowed_released = call->site;
    object->references--;
    object->released = call->site;
    object->wrapper_released |= call->through_bindings;
    while (!object->is_foreign && object->references == 0 && object->dependents == 0 && object->owner &&
           object->owner->dependents > 0) {
        object = object->owner;
        object->dependents--;
    }
}

Object *object_pin(Object *object)
{
    if (object)
        object->pins++;
    return object;
}

// Lets go of all that the object holds.
static void finish(Object *object)
{
    object_unpin(object->context);
    object_unpin(object->owner);
    switch (object->kind) {
    case HANDLE_CONTEXT:
        context_finish(object);
        break;
    case HANDLE_QUEUE:
        object_unpin(object->queue->device);
        break;
    case HANDLE_MEM:
        memory_finish(object);
        break;
    case HANDLE_EVENT:
        object_unpin(object->event->queue);
        break;
    case HANDLE_KERNEL:
        for (uint32_t i = 0; i < object->kernel->args.count; i++)
            object_unpin(value_object(object->kernel->args.items[i].value));
        G_GNUC_FALLTHROUGH;
    case HANDLE_PROGRAM:
        arena_clear(&object->arena);
        return;
    default:
        break;
    }
    g_free(object->device); // whichever member of the union it is
}

void object_unpin(Object *object)
{
    if (!object || --object->pins > 0)
        return;
    g_queue_unlink(object->siblings, &object->link);
    finish(object);
    g_free(object);
}

void objects_free(Model *model)
{
    // With pins to spare, none goes while others still point to it.
    for (GList *link = model->objects.head; link; link = link->next)
        ((Object *)link->data)->pins = UINT32_MAX;
    for (GList *link = model->objects.head; link; link = link->next)
        finish(link->data);
    while (model->objects.head)
        g_free(g_queue_pop_head_link(&model->objects)->data);
}
