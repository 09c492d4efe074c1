// Conditions on how a queue, a program, a kernel or an event was made, and on what has happened to it since.
#include "api/info.h"
#include "model/device.h"
#include "model/kernel.h"
#include "model/queue.h"
#include "rules/api/conditions/checks.h"
#include "rules/kernels.h"
#include "rules/phrases.h"

#include <CL/cl.h>
#include <string.h>

const char *is_device_queue(const Question *q)
{
    const Object *queue = call_handle(q->call, ROLE_QUEUE);
    return queue && queue->queue->properties & CL_QUEUE_ON_DEVICE
               ? SAY("%s has CL_QUEUE_ON_DEVICE", object_phrase(q->ctx, queue))
               : NULL;
}

const char *not_device_queue(const Question *q)
{
    const Object *queue = call_handle(q->call, q->role);
    return queue && queue->queue->has_properties && !is_device_queue(q)
               ? SAY("%s lacks CL_QUEUE_ON_DEVICE", object_phrase(q->ctx, queue))
               : NULL;
}

// API_FUNCTION_COUNT where it is unknown.
static ApiId maker_of(const Object *object)
{
    return object && object->maker ? object->maker->id : API_FUNCTION_COUNT;
}

static const char *if_made_by(const Question *q, ApiId first, ApiId second)
{
    const Object *object = call_handle(q->call, q->role);
    return maker_of(object) == first || maker_of(object) == second
               ? SAY("%s comes from %s", object_phrase(q->ctx, object), object->maker->name)
               : NULL;
}

const char *cannot_be_built(const Question *q)
{
    return if_made_by(q, API_clCreateProgramWithBuiltInKernels, API_clLinkProgram);
}

// SPIR 1.2 is given as a binary, and may be compiled.
const char *has_no_source(const Question *q)
{
    const char *options = call_pattern(q->call, ROLE_OPTIONS);
    bool may_be_spir = !pattern_is_known(options) || strstr(options, "spir");
    return may_be_spir || cannot_be_built(q)
               ? cannot_be_built(q)
               : if_made_by(q, API_clCreateProgramWithBinary, API_clCreateProgramWithBinary);
}

const char *has_no_il(const Question *q)
{
    return if_made_by(q, API_clCreateProgramWithSource, API_clCreateProgramWithBuiltInKernels);
}

static bool is_in_state(const Object *program, ProgramState state)
{
    return program && object_is_private(program) && program->program->state == state;
}

const char *input_not_compiled(const Question *q)
{
    const Argument *inputs = call_argument(q->call, q->role);
    for (uint32_t i = 0; i < inputs->item_count; i++)
        if (is_in_state(value_object_of(inputs->items[i], HANDLE_PROGRAM), PROGRAM_UNBUILT))
            return SAY("program %u of its list has not been compiled", i);
    return NULL;
}

const char *queries_unbuilt(const Question *q)
{
    const Object *program = call_handle(q->call, q->role);
    uint64_t name = value_bits(given(q, ROLE_INFO_NAME));
    return (name == CL_PROGRAM_NUM_KERNELS || name == CL_PROGRAM_KERNEL_NAMES) &&
                   (is_in_state(program, PROGRAM_UNBUILT) || is_in_state(program, PROGRAM_COMPILED))
               ? SAY("%s is asked of %s before it is built", info_find((int64_t)name)->name,
                     object_phrase(q->ctx, program))
               : NULL;
}

// Those that every build of the program has.
static int64_t certain_kernels(const Program *program)
{
    const Recipe *recipe = program->recipe;
    const Compilation *compilation =
        recipe && recipe->kind == RECIPE_SOURCE ? recipe_compilation(program->library, recipe) : NULL;
    if (!compilation || !compilation->unit || !compilation->is_given_whole)
        return 0;
    int64_t count = 0;
    for (uint32_t i = 0; i < compilation->unit->functions.count; i++) {
        const IrFunction *function = compilation->unit->functions.items[i];
        count += function->is_kernel && !compilation_in_doubtful_branch(compilation, function->span);
    }
    return count;
}

const char *too_many_kernels(const Question *q)
{
    const Object *program = call_handle(q->call, ROLE_PROGRAM);
    int64_t room;
    if (!program || !value_constant(given(q, q->role), &room) || !value_is_list(given(q, ROLE_KERNELS_OUT)))
        return NULL;
    int64_t count = certain_kernels(program->program);
    return count > room
               ? SAY("the program has %" PRId64 " kernels, and the list has room for %" PRId64, count, room)
               : NULL;
}

const char *no_such_parameter(const Question *q)
{
    const Object *kernel = call_handle(q->call, ROLE_KERNEL);
    const Signature *signature = kernel ? kernel->kernel->signature : NULL;
    int64_t index;
    return signature && value_constant(given(q, q->role), &index) && index >= signature->param_count
               ? SAY("%s has no parameter %" PRId64, kernel_phrase(q->ctx, kernel->kernel), index)
               : NULL;
}

const char *takes_no_pointer(const Question *q)
{
    ArgSlot slot = call_slot(q->call);
    ParamKind kind = slot.param ? slot.param->kind : PARAM_UNKNOWN;
    return kind != PARAM_UNKNOWN && kind != PARAM_BUFFER && model_svm(q->ctx->model, given(q, q->role), NULL)
               ? SAY("%s is %s", slot_phrase(q->ctx, slot), param_phrase(q->ctx, slot.param))
               : NULL;
}

static const Object *program_of_kernel(const Question *q)
{
    const Object *kernel = call_handle(q->call, ROLE_KERNEL);
    return kernel ? kernel->kernel->program : NULL;
}

const char *device_is_needed(const Question *q)
{
    const Object *program = program_of_kernel(q);
    bool is_for_all = maker_of(program) == API_clCreateProgramWithSource && program->context &&
                      !program->program->targets.count;
    return is_for_all && program->context->devices->count > 1 && value_is_null(given(q, q->role))
               ? SAY("it names no device, and the context has %u", program->context->devices->count)
               : NULL;
}

const char *not_built_in(const Question *q)
{
    const Object *program = program_of_kernel(q);
    return value_bits(given(q, q->role)) == CL_KERNEL_GLOBAL_WORK_SIZE &&
                   maker_of(program) == API_clCreateProgramWithSource &&
                   object_device(program)->type != CL_DEVICE_TYPE_CUSTOM
               ? "the kernel is built from source"
               : NULL;
}

const char *not_user_event(const Question *q)
{
    const Object *event = call_handle(q->call, q->role);
    return event && event->maker && api_enqueues(event->maker)
               ? SAY("%s comes from %s", object_phrase(q->ctx, event), event->maker->name)
               : NULL;
}

const char *status_set_before(const Question *q)
{
    const Object *event = call_handle(q->call, q->role);
    return event && event->event->is_status_set ? SAY("%s is set a second time", object_phrase(q->ctx, event))
                                                : NULL;
}
