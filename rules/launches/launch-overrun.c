// launch-overrun: a work-item of the launch reads or writes outside a buffer.
#include "rules/faults.h"
#include "rules/kernels.h"
#include "rules/phrases.h"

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
                        bound_memory(kernel, index)->memory->size, &unused))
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

static void report_overrun(RuleContext *ctx, const Call *call, const Launch *launch, uint32_t index,
                           const Witness *witness)
{
    const Kernel *kernel = launched_kernel(call);
    const Object *buffer = bound_memory(kernel, index);
    const char *verb = witness->access->writes ? "writes" : "reads",
               *sizes = sizes_phrase(ctx, launch->global, launch->dimensions);
    Diagnostic *d = report(ctx, argument_span(call, ROLE_GLOBAL_SIZE),
                           "%s %s past the end of %s, its argument '%s'", kernel_phrase(ctx, kernel), verb,
                           object_phrase(ctx, buffer), kernel->signature->params[index].name);
    if (!d)
        return;
    if (sizes)
        label(d, "%s work-items", sizes);
    if (witness->is_exact)
        remark(d, "%s %s up to byte %s of %s", item_phrase(ctx, witness, launch->dimensions), verb,
               count_phrase(ctx, witness->end), number_text(ctx->arena, buffer->memory->size));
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
        Diagnostic *d = report(ctx, argument_span(call, ROLE_GLOBAL_SIZE),
                               "%s %s before the start of %s, its argument '%s'", kernel_phrase(ctx, kernel),
                               witness.access->writes ? "writes" : "reads", object_phrase(ctx, buffer),
                               kernel->signature->params[i].name);
        note(d, witness.access->at.span, "the index is negative in the first work-item");
        remark(d, "guard or clamp the index, or leave the border out with a global offset");
        return;
    }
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
    for (uint32_t i = 0; launch.dimensions && i < kernel->signature->param_count; i++) {
        const Object *buffer =
            kernel->signature->params[i].kind == PARAM_BUFFER ? bound_memory(kernel, i) : NULL;
        Witness witness;
        if (buffer &&
            launch_overruns(&launch, &kernel->signature->usage->params[i], buffer->memory->size, &witness) &&
            (!worst.access || witness.access->writes > worst.access->writes)) {
            worst = witness;
            worst_index = i;
        }
    }
    if (worst.access)
        report_overrun(ctx, call, &launch, worst_index, &worst);
    else
        check_starts(ctx, call, &launch, kernel);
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
