// Binds kernel objects to their definitions, and keeps the arguments that are set.
#include "model/kernel.h"

#include "model/candidates.h"
#include "model/model.h"

const Binding *kernel_binding(KernelLibrary *library, const Call *call)
{
    const Object *program = call_handle(call, ROLE_PROGRAM);
    Anchors anchors = site_anchors(call->site);
    return recipe_bind(library, program ? program->program->recipe : NULL, call_pattern(call, ROLE_NAME),
                       &anchors);
}

static void copy_kernel(Object *clone, Object *original)
{
    Kernel *kernel = clone->kernel;
    kernel->has_unseen_args = !original || original->kernel->has_unseen_args || original->has_escaped;
    if (!original)
        return;
    kernel->binding = original->kernel->binding;
    kernel->program = original->kernel->program;
    kernel->was_launched = true;
    kernel_use_args(original);
    for (uint32_t i = 0; i < original->kernel->args.count; i++)
        LIST_PUSH(&clone->arena, &kernel->args, original->kernel->args.items[i]);
}

static void take_binding(Kernel *kernel)
{
    kernel->name = kernel->binding ? kernel->binding->name : NULL;
    kernel->signature = kernel->binding ? kernel->binding->signature : NULL;
    kernel->fitting = kernel->binding;
    candidates_narrow(kernel);
}

void kernel_init(Object *kernel, KernelLibrary *library, const Call *call, const void *identity)
{
    Kernel *state = kernel->kernel = ARENA_NEW(&kernel->arena, Kernel);
    *state = (Kernel){.has_unseen_args = !call, .binding = identity};
    state->is_per_thread = call && call->thread && call->thread->is_team && !call->thread->locks;
    if (call && call->function->id == API_clCloneKernel) {
        copy_kernel(kernel, call_handle(call, ROLE_KERNEL));
    } else if (call) {
        state->program = call_handle(call, ROLE_PROGRAM);
        state->binding = library ? kernel_binding(library, call) : NULL;
    }
    take_binding(state);
}

void kernel_identify(Object *kernel, const Binding *binding)
{
    kernel->kernel->binding = binding;
    take_binding(kernel->kernel);
}

void kernel_set_name(Object *kernel, const char *name)
{
    Kernel *state = kernel->kernel;
    if (!state->program)
        return;
    const Program *program = state->program->program;
    state->binding = recipe_bind(program->library, program->recipe, name, &(Anchors){0});
    take_binding(state);
}

void kernel_set_arg(Object *kernel, const Call *call)
{
    Kernel *state = kernel->kernel;
    const Argument *index = call_argument(call, ROLE_ARG_INDEX), *size = call_argument(call, ROLE_ARG_SIZE);
    const Argument *value = call_argument(call, size ? ROLE_ARG_VALUE : ROLE_SVM_PTR);
    int64_t position;
    if (state->last_set.thread != call->thread)
        state->rival_set = state->last_set;
    state->last_set = past_call(call);
    if (!value_constant(index->value, &position) || position < 0 || position >= KERNEL_MAX_ARGS) {
        state->has_unseen_args = true;
        return;
    }
    while (state->args.count <= position)
        LIST_PUSH(&kernel->arena, &state->args, (KernelArg){0});
    const KernelArg *earlier = &state->args.items[position];
    PastCall displaced = earlier->displaced.thread == call->thread ? (PastCall){0} : earlier->displaced;
    if (earlier->site && !earlier->is_used && earlier->setter != call->thread)
        displaced = (PastCall){earlier->site, earlier->setter};
    state->args.items[position] = (KernelArg){
        .setter = call->thread,
        .displaced = displaced,
        .site = call->site,
        .value = size ? argument_item(value, 0) : value->value,
        .size = call_number(call, ROLE_ARG_SIZE),
        .index_span = index->span,
        .size_span = size ? size->span : value->span,
        .value_span = value->span,
        .kernel_node = call_argument(call, ROLE_KERNEL)->node,
        .size_node = size ? size->node : NULL,
        .shape = arg_shape(call),
        .value_node = value->node,
        .value_origin = value->value.origin,
    };
    candidates_narrow(state);
}

void kernel_use_args(Object *kernel)
{
    for (uint32_t i = 0; i < kernel->kernel->args.count; i++)
        kernel->kernel->args.items[i].is_used = true;
}

void kernel_launch(Object *kernel, const Call *call)
{
    kernel->kernel->most_dimensions = MAX(kernel->kernel->most_dimensions, call_bits(call, ROLE_WORK_DIM));
    kernel->kernel->was_launched = true;
    kernel->kernel->last_launch = past_call(call);
    kernel_use_args(kernel);
    for (uint32_t i = 0; i < kernel->kernel->args.count; i++)
        if (kernel->kernel->args.items[i].displaced.thread == call->thread)
            kernel->kernel->args.items[i].displaced = (PastCall){0};
}

void kernel_forget_args(Object *kernel)
{
    kernel->kernel->args.count = 0;
    kernel->kernel->has_unseen_args = true;
}

const void *model_identity(const Object *object)
{
    if (object->kind == HANDLE_PROGRAM)
        return object->program->recipe;
    return object->kind == HANDLE_KERNEL ? object->kernel->binding : NULL;
}

bool model_is_nameless(const Object *object)
{
    const Binding *binding = object->kind == HANDLE_KERNEL ? object->kernel->binding : NULL;
    return binding && !binding->name && !binding->signature;
}

const void *model_identity_join(const Object *object, const void *identity)
{
    if (object->kind == HANDLE_KERNEL)
        return binding_join(identity, object->kernel->binding);
    return model_identity(object) == identity ? identity : NULL;
}

const char *model_unmatched_reason(const Object *kernel)
{
    const Binding *binding = kernel->kernel->binding;
    if (kernel->kernel->signature)
        return NULL;
    return binding ? binding->reason
                   : "its kernel is made where cllint could not follow it; use cldiag --run";
}
