// device-limit: a work-group, __local memory or a __constant buffer beyond what devices have.
#include "model/device.h"
#include "rules/kernels.h"
#include "rules/launches/limits.h"
#include "rules/phrases.h"

#include <CL/cl.h>

// Next to no kernel has a limit below this, on a device that allows more.
enum { SAFE_GROUP = 256 };

static const Device common_device = {
    .max_work_group_size = 1024,
    .max_work_item_sizes = {1024, 1024, 1024},
    .local_mem_size = 48 * 1024,
    .max_constant_buffer_size = 64 * 1024,
};

typedef struct {
    const Device *device;
    const char *owner; // "this device allows"
    Severity severity; // an error where the launch has really failed
} Target;

// A program that compares the limit with something is taken to keep within it.
static bool is_beyond(RuleContext *ctx, Number amount, uint64_t most, Limit limit)
{
    return most && !amount.sum && amount.constant > (int64_t)most && !compares_limit(ctx, ctx->site, limit);
}

static void check_group(RuleContext *ctx, const Call *call, const Target *target)
{
    Launch launch = launch_of(call, NULL);
    Number size = launch_volume(launch.local);
    const Argument *local = call_argument(call, ROLE_LOCAL_SIZE);
    Diagnostic *d = NULL;
    if (is_beyond(ctx, size, target->device->max_work_group_size, LIMIT_GROUP))
        d = report_as(ctx, target->severity, local->span, "a work-group has %s work-items, but %s %s",
                      number_text(ctx->arena, size), target->owner,
                      count_phrase(ctx, target->device->max_work_group_size));
    for (uint32_t i = 0; !d && i < launch.dimensions; i++)
        if (is_beyond(ctx, launch.local[i], target->device->max_work_item_sizes[i], LIMIT_GROUP))
            d = report_as(ctx, target->severity, local->span,
                          "the local size is %" PRId64 " in dimension %u, but %s %" PRIu64,
                          launch.local[i].constant, i, target->owner, target->device->max_work_item_sizes[i]);
    remark(d, "the launch fails there; ask clGetKernelWorkGroupInfo for CL_KERNEL_WORK_GROUP_SIZE");
}

static void check_local_memory(RuleContext *ctx, const Call *call, const Kernel *kernel, const Target *target)
{
    const Signature *signature = kernel->signature;
    int64_t total = 0, largest = 0, size;
    Span culprit = {0};
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const KernelArg *arg = signature->params[i].kind == PARAM_LOCAL ? kernel_arg(kernel, i) : NULL;
        if (!arg || !number_constant(arg->size, &size) || size < 0 || size > INT32_MAX)
            continue;
        total += size;
        culprit = size > largest ? arg->size_span : culprit;
        largest = MAX(largest, size);
    }
    for (uint32_t i = 0; signature->usage && i < signature->usage->arrays.count; i++) {
        const Region *array = signature->usage->arrays.items[i];
        size = array->may_read ? (int64_t)array->size : 0;
        total += size;
        culprit = size > largest ? array->span : culprit;
        largest = MAX(largest, size);
    }
    if (!is_beyond(ctx, number_of(total), target->device->local_mem_size, LIMIT_LOCAL_MEMORY))
        return;
    Diagnostic *d =
        report_as(ctx, target->severity, call->site->span, "%s needs %s of __local memory, but %s %s",
                  kernel_phrase(ctx, kernel), bytes_phrase(ctx, number_of(total)), target->owner,
                  count_phrase(ctx, target->device->local_mem_size));
    note(d, culprit, "this takes %s", bytes_phrase(ctx, number_of(largest)));
    remark(d, "the build or the launch fails there; the limit is CL_DEVICE_LOCAL_MEM_SIZE");
}

static void check_constant_buffers(RuleContext *ctx, const Kernel *kernel, const Target *target)
{
    for (uint32_t i = 0; i < kernel->signature->param_count; i++) {
        const Param *param = &kernel->signature->params[i];
        const Object *buffer = param->kind == PARAM_BUFFER && param->type->target->space == SPACE_CONSTANT
                                   ? bound_memory(kernel, i)
                                   : NULL;
        if (!buffer || !is_beyond(ctx, buffer->memory->size, target->device->max_constant_buffer_size,
                                  LIMIT_CONSTANT_BUFFER))
            continue;
        Diagnostic *d =
            report_as(ctx, target->severity, kernel->args.items[i].value_span,
                      "%s is __constant and gets %s, but %s %s", slot_phrase(ctx, arg_slot(kernel, i)),
                      bytes_phrase(ctx, buffer->memory->size), target->owner,
                      count_phrase(ctx, target->device->max_constant_buffer_size));
        note_param(d, arg_slot(kernel, i));
        remark(d, "the launch fails there; declare it '__global const'");
    }
}

static bool check_limit_as_side(RuleContext *ctx, const Call *call)
{
    const Argument *local = call_argument(call, ROLE_LOCAL_SIZE);
    const IrNode *query = NULL;
    uint32_t long_sides = 0;
    for (uint32_t d = 0; local && d < local->item_count; d++) {
        const IrNode *asked = group_limit_query(ctx, call, d);
        int64_t side;
        query = asked ? asked : query;
        long_sides += asked || (value_constant(local->items[d], &side) && side > 1);
    }
    if (!query || long_sides < 2)
        return false;
    Diagnostic *d =
        report(ctx, local->span, "the device's limit for a whole work-group is used for one side of it");
    note(d, query->span, "this limits the product of all sides");
    remark_fails_with(d, CL_INVALID_WORK_GROUP_SIZE);
    return true;
}

// In a run: the launch was refused for a group of just the device's limit, which suits the global size.
static bool fails_at_limit(const Call *call, const Target *target)
{
    Launch launch = launch_of(call, NULL);
    for (uint32_t d = 0; d < launch.dimensions; d++)
        if (!number_is(number_mod(launch.global[d], launch.local[d]), 0))
            return false;
    return (call->status == CL_INVALID_WORK_GROUP_SIZE || call->status == CL_OUT_OF_RESOURCES) &&
           number_is(launch_volume(launch.local), (int64_t)target->device->max_work_group_size);
}

static Number common_limit(const Substitution *substitution G_GNUC_UNUSED, const Atom *symbol G_GNUC_UNUSED)
{
    return number_of((int64_t)common_device.max_work_group_size);
}

// Whether the size stays safe where each value that it depends on is as large as a common device's limit.
static bool is_capped(Number size)
{
    Number largest = number_substitute(size, &(Substitution){common_limit});
    return !largest.sum && largest.constant <= SAFE_GROUP;
}

static void check_limit_of_device(RuleContext *ctx, const Call *call, const Target *target)
{
    const Argument *local = call_argument(call, ROLE_LOCAL_SIZE);
    const Kernel *kernel = launched_kernel(call);
    if (!local->item_count || (kernel && kernel->signature && kernel->signature->required_group_size[0]))
        return;
    const IrNode *query = call->is_live ? NULL : device_limit_behind(ctx, call);
    if (query ? is_capped(value_number(local->items[0])) : !call->is_live || !fails_at_limit(call, target))
        return;
    Diagnostic *d =
        report_as(ctx, target->severity, local->span,
                  "the local size is taken from the device's limit, which a kernel may not reach");
    if (query)
        note(d, query->span, "this is the most that any kernel can have");
    remark(d, "a kernel with many registers has less, and its launch then fails; ask "
              "clGetKernelWorkGroupInfo for\nits limit, CL_KERNEL_WORK_GROUP_SIZE");
}

// A binary is made for one device, which is often an FPGA.
static bool may_run_on_any_gpu(const Call *call)
{
    const Object *queue = call_handle(call, ROLE_QUEUE);
    const Recipe *recipe = kernel_recipe(launched_kernel(call));
    uint64_t type = object_device(queue)->type;
    if (!type && queue && queue->context)
        type = queue->context->devices->type;
    return (!type || type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) &&
           !(recipe && recipe->kind == RECIPE_BINARY);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    if (call->function->action != ACTION_LAUNCH)
        return;
    bool has_long_sides = check_limit_as_side(ctx, call);
    const Object *queue = call_handle(call, ROLE_QUEUE);
    Target target = {&common_device, "common GPUs allow at most", SEVERITY_WARNING};
    if (call->is_live && queue)
        target = (Target){object_device(queue), "this device allows",
                          call->status ? SEVERITY_ERROR : SEVERITY_WARNING};
    else if (!may_run_on_any_gpu(call))
        return;
    if (call->function->id == API_clEnqueueNDRangeKernel)
        check_group(ctx, call, &target);
    if (call->function->id == API_clEnqueueNDRangeKernel && !has_long_sides)
        check_limit_of_device(ctx, call, &target);
    const Kernel *kernel = launched_kernel(call);
    if (kernel && kernel->signature) {
        check_local_memory(ctx, call, kernel, &target);
        check_constant_buffers(ctx, kernel, &target);
    }
}

const Rule rule_device_limit = {
    {"device-limit", "launches", SEVERITY_WARNING,
     "A work-group, __local memory or a __constant buffer beyond a device's limit", .runs_live = true},
    .on_call = on_call,
};
