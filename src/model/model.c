// Takes each step, shows it to the observer, and hands it to the part of the model that it concerns.
#include "model/candidates.h"
#include "model/device.h"
#include "model/queue.h"
#include "model/state.h"

static int compare_addresses(const void *a, const void *b, void *unused)
{
    (void)unused;
    return (GPOINTER_TO_SIZE(a) > GPOINTER_TO_SIZE(b)) - (GPOINTER_TO_SIZE(a) < GPOINTER_TO_SIZE(b));
}

static void unpin(void *object)
{
    object_unpin(object);
}

Model *model_new(KernelLibrary *kernels, Observer observer)
{
    Model *model = g_new0(Model, 1);
    model->kernels = kernels;
    model->observer = observer;
    model->svm = g_tree_new_full(compare_addresses, NULL, NULL, unpin);
    model->set_ups = g_hash_table_new(g_int64_hash, g_int64_equal);
    model->losers = g_hash_table_new(NULL, NULL);
    return model;
}

void model_free(Model *model)
{
    g_tree_unref(model->svm);
    g_hash_table_unref(model->set_ups);
    g_hash_table_unref(model->losers);
    objects_free(model);
    arena_clear(&model->arena);
    g_free(model);
}

static void make_objects(Model *model, Call *call)
{
    HandleKind kind = api_result_handle(call->function);
    if (kind)
        call->result = value_of_object(object_new(model, kind, call, NULL));
    for (int index = 0; call->function->roles[index]; index++) {
        const ApiRoleInfo *role = &api_roles[call->function->roles[index]];
        Argument *argument = &call->arguments[index];
        for (uint32_t i = 0; role->shape == SHAPE_HANDLES_OUT && i < argument->item_count; i++) {
            Object *object = object_new(model, role->handle, call, NULL);
            object->ingredients = object->ingredients ? hash_mix(object->ingredients, i) : 0;
            if (role->handle == HANDLE_DEVICE)
                device_set_place(object, call->site, i);
            argument->items[i] = value_of_object(object);
        }
    }
}

void model_expose(Model *model, Value value)
{
    Object *object = value_object_of(value, HANDLE_MEM);
    if (object || (object = model_svm(model, value, NULL)))
        memory_expose(object);
}

// Launches that we cannot follow may now use whatever was bound.
void model_forget_args(Model *model, Object *kernel)
{
    for (uint32_t i = 0; i < kernel->kernel->args.count; i++)
        model_expose(model, kernel->kernel->args.items[i].value);
    kernel_forget_args(kernel);
}

static Object *bound_object(const Object *kernel, uint64_t index)
{
    return index < kernel->kernel->args.count ? value_object(kernel->kernel->args.items[index].value) : NULL;
}

static void set_arg(Model *model, const Call *call)
{
    Object *kernel = call_handle(call, ROLE_KERNEL);
    const Argument *given = call_argument(call, ROLE_ARG_VALUE);
    int64_t index;
    bool is_followed = value_constant(call_value(call, ROLE_ARG_INDEX), &index) && kernel;
    if (!is_followed || kernel->has_escaped)
        model_expose(model, given ? argument_item(given, 0) : call_value(call, ROLE_SVM_PTR));
    if (is_followed) {
        Object *earlier = bound_object(kernel, index);
        kernel_set_arg(kernel, call);
        object_pin(bound_object(kernel, index));
        object_unpin(earlier);
        return;
    }
    for (GList *link = model->objects.head; link && !call->is_live; link = link->next) {
        Object *object = link->data;
        if (object->kind == HANDLE_KERNEL && (!kernel || object == kernel))
            model_forget_args(model, object);
    }
}

static void apply_by_name(Model *model, Call *call)
{
    const Argument *pointers = call_argument(call, ROLE_SVM_PTRS);
    switch (call->function->id) {
    case API_clSVMAlloc:
        svm_allocate(model, call);
        break;
    case API_clSVMFree:
    case API_clMemBlockingFreeINTEL:
        svm_free(model, call_value(call, ROLE_SVM_PTR), call);
        break;
    case API_clEnqueueSVMFree:
        for (uint32_t i = 0; value_is_null(call_value(call, ROLE_CALLBACK)) && i < pointers->item_count; i++)
            svm_free(model, pointers->items[i], call);
        break;
    case API_clSetEventCallback:
        // The callback is given the event, and often releases it.
        if (call_handle(call, ROLE_EVENT) && !call->is_live)
            model_escape(model, call_handle(call, ROLE_EVENT));
        break;
    case API_clSetUserEventStatus:
        if (call_handle(call, ROLE_EVENT))
            call_handle(call, ROLE_EVENT)->event->is_status_set = true;
        break;
    case API_clSetKernelExecInfo: // kernels may now reach any allocation through pointers in their data
        model->has_indirect_svm = true;
        break;
    case API_clSetCommandQueueProperty:
        queue_forget_properties(call);
        break;
    default:
        break;
    }
}

static void apply_by_action(Model *model, Call *call)
{
    Object *first = call_handle(call, call->function->roles[0]);
    switch (call->function->action) {
    case ACTION_RETAIN:
        if (first)
            object_retain(first, call);
        break;
    case ACTION_RELEASE:
        model->has_released |= !call->through_bindings;
        if (first)
            object_release(first, call);
        break;
    case ACTION_QUERY:
        query_apply(model, call);
        break;
    case ACTION_SET_ARG:
        set_arg(model, call);
        break;
    case ACTION_LAUNCH:
        if (call_handle(call, ROLE_KERNEL))
            kernel_launch(call_handle(call, ROLE_KERNEL), call);
        break;
    case ACTION_MAP:
        mapping_begin(model, call);
        break;
    case ACTION_UNMAP:
        mapping_end(model, call);
        break;
    case ACTION_OTHER:
    case ACTION_COMMAND:
        apply_by_name(model, call);
        break;
    default:
        break;
    }
}

static void note_uses(const Model *model, const Call *call)
{
    for (int index = 0; call->function->roles[index]; index++) {
        const Argument *argument = &call->arguments[index];
        if (value_object(argument->value))
            argument->value.object->used_at = model->steps;
        for (uint32_t i = 0; i < argument->item_count; i++)
            if (value_object(argument->items[i]))
                argument->items[i].object->used_at = model->steps;
    }
    const Command *command = model_command(model);
    for (uint32_t i = 0; command && i < command->uses.count; i++)
        command->uses.items[i].object->used_at = memory_root(command->uses.items[i].object)->used_at =
            model->steps;
}

static void apply_call(Model *model, Call *call)
{
    if (call->function->action == ACTION_BUILD && call_handle(call, ROLE_PROGRAM))
        program_build(call_handle(call, ROLE_PROGRAM), call);
    if (call->is_live)
        search_apply(&model->search, call);
    if (call->status != 0)
        return;
    if (call->is_live)
        note_uses(model, call);
    make_objects(model, call);
    if (call->function->id == API_clCreateUserEvent && model->shares_user_events)
        model_escape(model, call->result.object);
    set_up_apply(model, call);
    if (model_command(model))
        command_apply_uses(model, call);
    apply_by_action(model, call);
    stopwatch_apply(model, call);
    commands_apply(model, call);
}

static void apply_loss(Model *model, const Loss *loss, const Site *site)
{
    loss->object->is_lost = true;
    if (object_is_private(loss->object) && loss->object->references > 0 && site->caller &&
        !g_hash_table_contains(model->losers, site->function))
        g_hash_table_insert(model->losers, (void *)site->function, (void *)site->caller);
}

bool model_lost_before(const Model *model, const Site *site)
{
    const Site *caller = g_hash_table_lookup(model->losers, site->function);
    return caller && site->caller && caller->place != site->caller->place;
}

void model_set_observer(Model *model, Observer observer)
{
    model->observer = observer;
}

void model_step(Model *model, const Step *step)
{
    model->steps++;
    if (step->kind == STEP_CALL) {
        model->is_live = step->call->is_live;
        extensions_hide_arguments(step->call);
        commands_prepare(model, step->call);
        Object *kernel = call_handle(step->call, ROLE_KERNEL);
        if (kernel && step->call->function->action == ACTION_SET_ARG)
            candidates_prepare(kernel->kernel, step->call);
    }
    if (model->observer.observe)
        model->observer.observe(model->observer.data, model, step);

    if (step->kind == STEP_CALL) {
        apply_call(model, step->call);
        commands_end_call(&model->commands);
    } else if (step->kind == STEP_HOST_ACCESS) {
        host_apply_access(&step->access, step->site);
    } else if (step->kind == STEP_CLOCK) {
        model->stopwatch = (Stopwatch){step->site};
    } else if (step->kind == STEP_LOSS) {
        apply_loss(model, &step->loss, step->site);
    }
}

const GList *model_objects(const Model *model)
{
    return model->objects.head;
}

bool model_is_live(const Model *model)
{
    return model->is_live;
}

bool model_has_indirect_svm(const Model *model)
{
    return model->has_indirect_svm;
}

bool model_has_released(const Model *model)
{
    return model->has_released;
}

Object *model_foreign(Model *model, HandleKind kind, const void *identity)
{
    return object_new(model, kind, NULL, identity);
}

void model_forget(Object *object)
{
    object_unpin(object);
}

void model_escape(Model *model, Object *object)
{
    object->has_escaped = true;
    if (object->kind == HANDLE_MEM)
        memory_expose(object);
    if (object->kind == HANDLE_KERNEL)
        model_forget_args(model, object);
}

void model_share_user_events(Model *model)
{
    for (GList *link = model->objects.head; link && !model->shares_user_events; link = link->next) {
        Object *object = link->data;
        if (object->kind == HANDLE_EVENT && object->event->is_user)
            model_escape(model, object);
    }
    model->shares_user_events = true;
}

void model_pause(Model *model)
{
    commands_after_unseen_code(&model->commands, true);
    model->stopwatch = (Stopwatch){0};
    model->held_callback = (HeldCallback){0};
    g_hash_table_remove_all(model->set_ups);
    g_hash_table_remove_all(model->losers);
    for (GList *link = model->objects.head; link; link = link->next) {
        Object *object = link->data;
        if (object->kind == HANDLE_KERNEL)
            kernel_use_args(object);
        if (object->kind == HANDLE_MEM)
            mappings_forget(object);
    }
}

void model_unseen_code(Model *model)
{
    commands_after_unseen_code(&model->commands, false);
    if (model->held_callback.queue && !object_is_private(model->held_callback.queue))
        model->held_callback = (HeldCallback){0};
    for (GList *link = model->objects.head; link; link = link->next) {
        Object *object = link->data;
        if (object->kind == HANDLE_KERNEL && !object_is_private(object))
            model_forget_args(model, object);
        if (object->kind == HANDLE_MEM && !object_is_private(object))
            mappings_forget(object);
    }
}
