// launch-overrun: a work-item of the launch reads or writes outside a buffer.
#include "rules/faults.h"
#include "rules/kernels.h"
#include "rules/phrases.h"

#include <CL/cl.h>

// A buffer, or the rest of an SVM allocation.
typedef struct {
    const Object *object; // NULL for neither
    Number size;
} Room;

static Room room_behind(const RuleContext *ctx, const Kernel *kernel, uint32_t index)
{
    const KernelArg *arg =
        kernel->signature->params[index].kind == PARAM_BUFFER ? kernel_arg(kernel, index) : NULL;
    Number offset = number_of(0);
    const Object *object = arg ? bound_memory(kernel, index) : NULL;
    if (arg && !object)
        object = model_svm(ctx->model, arg->value, &offset);
    return object ? (Room){object, number_sub(object->memory->size, offset)} : (Room){0};
}

// The argument that the global size of a dimension rounds up, or -1.
static int rounded_argument(const Launch *launch, uint32_t d)
{
    Number from, step;
    bool is_rounded = number_rounded_up(launch->global[d], &from, &step);
    for (uint32_t i = 0; i < launch->arg_count; i++) {
        Number arg = launch->args[i];
        if (is_rounded ? number_equal(arg, from)
                       : !number_equal(arg, launch->global[d]) &&
                             number_equal(number_round_up(arg, launch->local[d]), launch->global[d]))
            return (int)i;
    }
    return -1;
}

// False where the launch would overrun the buffer without its rounding too.
static bool blame_rounding(RuleContext *ctx, Diagnostic *d, const Kernel *kernel, const Launch *launch,
                           uint32_t index)
{
    Launch exact = *launch;
    const char *guard = NULL;
    Number from = number_unknown(), step = from;
    for (uint32_t i = 0; i < launch->dimensions; i++) {
        int bound = rounded_argument(launch, i);
        if (number_rounded_up(launch->global[i], &from, &step))
            exact.global[i] = from;
        if (bound < 0)
            continue;
        exact.global[i] = launch->args[bound];
        guard = arena_printf(ctx->arena, "%s%sget_global_id(%u) < %s", guard ? guard : "",
                             guard ? " && " : "", i, kernel->signature->params[bound].name);
    }
    Witness unused;
    if (launch_overruns(&exact, &kernel->signature->usage->params[index],
                        room_behind(ctx, kernel, index).size, &unused))
        return false;
    const char *size = number_text(ctx->arena, from), *multiple = number_text(ctx->arena, step);
    if (size && multiple)
        remark(d, "this happens whenever %s is not a multiple of %s", size, multiple);
    if (guard)
        remark(d, "guard the access: if (%s)", guard);
    else
        remark(d, "pass the data's real size to the kernel, and guard the access with it");
    return true;
}

// "buffer 'c' (parameter 'C')", or just "buffer 'in'" where host and kernel use one name.
static const char *argument_phrase(RuleContext *ctx, const Object *object, const char *parameter)
{
    const char *memory = object_is_svm(object) ? "an SVM allocation" : object_phrase(ctx, object);
    return g_str_has_suffix(memory, arena_printf(ctx->arena, "'%s'", parameter))
               ? memory
               : arena_printf(ctx->arena, "%s (parameter '%s')", memory, parameter);
}

static void report_overrun(RuleContext *ctx, const Call *call, const Launch *launch, uint32_t index,
                           Room room, const Witness *witness)
{
    const Kernel *kernel = launched_kernel(call);
    const Object *buffer = room.object;
    const char *verb = witness->access->writes ? "writes" : "reads",
               *sizes = sizes_phrase(ctx, launch->global, launch->dimensions);
    Diagnostic *d = report(ctx, argument_span(call, ROLE_GLOBAL_SIZE), "%s %s past the end of %s",
                           kernel_phrase(ctx, kernel), verb,
                           argument_phrase(ctx, buffer, kernel->signature->params[index].name));
    if (!d)
        return;
    if (sizes)
        label(d, "%s work-items", sizes);
    if (witness->is_exact)
        remark(d, "%s %s up to byte %s of %s", item_phrase(ctx, witness, launch->dimensions), verb,
               count_phrase(ctx, witness->end), number_text(ctx->arena, room.size));
    note(d, witness->access->at.span, "nothing keeps this within the buffer");
    if (buffer->made)
        note(d, buffer->made->span, "the buffer has %s", bytes_phrase(ctx, buffer->memory->size));
    if (!blame_rounding(ctx, d, kernel, launch, index))
        remark(d, "check the index and its guard, the global size, and that the buffer's size counts bytes");
    if (witness->access->variables & variable_bits(VARIABLE_GLOBAL_SIZE))
        remark(d, "the index takes its row pitch from get_global_size, which is the launch's width and not "
                  "the data's");
}

static void check_starts(RuleContext *ctx, const Call *call, const Launch *launch, const Kernel *kernel)
{
    for (uint32_t i = 0; launch->dimensions && i < kernel->signature->param_count; i++) {
        const Object *buffer = bound_memory(kernel, i);
        Witness witness;
        if (!buffer || !launch_underruns(launch, &kernel->signature->usage->params[i], &witness))
            continue;
        Diagnostic *d = report(ctx, argument_span(call, ROLE_GLOBAL_SIZE), "%s %s before the start of %s",
                               kernel_phrase(ctx, kernel), witness.access->writes ? "writes" : "reads",
                               argument_phrase(ctx, buffer, kernel->signature->params[i].name));
        note(d, witness.access->at.span, "the index is negative in the first work-item");
        remark(d, "guard or clamp the index, or leave the border out with a global offset");
        return;
    }
}

// False where the kernel stays within the image.
static bool check_image(RuleContext *ctx, const Call *call, const Launch *launch, uint32_t index)
{
    static const char *const sides[IMAGE_AXES] = {"wide", "high", "deep"};
    const Kernel *kernel = launched_kernel(call);
    const Region *axes = kernel->signature->usage->params[index].axes;
    const Object *object = bound_memory(kernel, index);
    if (!axes || !object || object->memory->kind != MEMORY_IMAGE)
        return false;
    const Image *image = &object->memory->image;
    Number sizes[IMAGE_AXES] = {image->width, image->height, image->depth};
    // The last coordinate of an array is clamped.
    int count = image->type == CL_MEM_OBJECT_IMAGE3D                                                 ? 3
                : image->type == CL_MEM_OBJECT_IMAGE2D || image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? 2
                                                                                                     : 1;
    for (int d = 0; d < count; d++) {
        Witness witness;
        if (!launch_overruns(launch, &axes[d], sizes[d], &witness))
            continue;
        const char *verb = witness.access->writes ? "writes" : "reads",
                   *size = number_text(ctx->arena, sizes[d]);
        Diagnostic *found =
            report(ctx, argument_span(call, ROLE_GLOBAL_SIZE), "%s %s past the edge of %s",
                   kernel_phrase(ctx, kernel), verb, argument_phrase(ctx, object, axes->name));
        if (witness.is_exact)
            remark(found, "%s %s at %c = %s", item_phrase(ctx, &witness, launch->dimensions), verb, "xyz"[d],
                   count_phrase(ctx, witness.end - 1));
        note(found, witness.access->at.span, "nothing keeps this within the image");
        if (object->made && size)
            note(found, object->made->span, "the image is %s pixels %s", size, sides[d]);
        remark(found,
               "only a read through a sampler may leave an image: guard the coordinates with its size");
        return true;
    }
    return false;
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Kernel *kernel = launched_body(call);
    if (!kernel)
        return;
    Launch launch = launch_of(call, kernel);
    // One finding for a launch, and a write if there is one.
    Witness worst = {0};
    uint32_t worst_index = 0;
    Room worst_room = {0};
    for (uint32_t i = 0; launch.dimensions && i < kernel->signature->param_count; i++) {
        Room room = room_behind(ctx, kernel, i);
        Witness witness;
        if (room.object &&
            launch_overruns(&launch, &kernel->signature->usage->params[i], room.size, &witness) &&
            (!worst.access || witness.access->writes > worst.access->writes)) {
            worst = witness;
            worst_index = i;
            worst_room = room;
        }
    }
    if (worst_room.object)
        report_overrun(ctx, call, &launch, worst_index, worst_room, &worst);
    else
        check_starts(ctx, call, &launch, kernel);
    for (uint32_t i = 0; launch.dimensions && !worst.access && i < kernel->signature->param_count; i++)
        if (check_image(ctx, call, &launch, i))
            break;
}

static void on_fault(RuleContext *ctx, const KernelFault *fault)
{
    report_overrun_seen(ctx, fault, OVERRUN_OF_MEMORY_OBJECT);
}

const Rule rule_launch_overrun = {
    {"launch-overrun", "launches", SEVERITY_WARNING, "A launch reaches past the end of a buffer",
     .runs_live = true},
    .on_call = on_call,
    .on_fault = on_fault,
};
