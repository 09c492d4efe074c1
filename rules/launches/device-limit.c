// device-limit: a work-group, __local memory or a __constant buffer beyond what devices have.
#include "model/device.h"
#include "rules/kernels.h"
#include "rules/launches/group_limit.h"
#include "rules/phrases.h"

#include <CL/cl.h>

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
} Limits;

static bool is_beyond(Number amount, uint64_t limit)
{
    return limit && !amount.sum && amount.constant > (int64_t)limit;
}

static void check_group(RuleContext *ctx, const Call *call, const Limits *limits)
{
    Launch launch = launch_of(call, NULL);
    Number size = launch_volume(launch.local);
    const Argument *local = call_argument(call, ROLE_LOCAL_SIZE);
    Diagnostic *d = NULL;
    if (is_beyond(size, limits->device->max_work_group_size))
        d = report_as(ctx, limits->severity, local->span, "a work-group has %s work-items, but %s %s",
                      number_text(ctx->arena, size), limits->owner,
                      count_phrase(ctx, limits->device->max_work_group_size));
    for (uint32_t i = 0; !d && i < launch.dimensions; i++)
        if (is_beyond(launch.local[i], limits->device->max_work_item_sizes[i]))
            d = report_as(ctx, limits->severity, local->span,
                          "the local size is %" PRId64 " in dimension %u, but %s %" PRIu64,
                          launch.local[i].constant, i, limits->owner, limits->device->max_work_item_sizes[i]);
    remark(d, "the launch fails there; ask clGetKernelWorkGroupInfo for CL_KERNEL_WORK_GROUP_SIZE");
}

static void check_local_memory(RuleContext *ctx, const Call *call, const Kernel *kernel, const Limits *limits)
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
    if (!is_beyond(number_of(total), limits->device->local_mem_size))
        return;
    Diagnostic *d =
        report_as(ctx, limits->severity, call->site->span, "%s needs %s of __local memory, but %s %s",
                  kernel_phrase(ctx, kernel), bytes_phrase(ctx, number_of(total)), limits->owner,
                  count_phrase(ctx, limits->device->local_mem_size));
    note(d, culprit, "this takes %s", bytes_phrase(ctx, number_of(largest)));
    remark(d, "the build or the launch fails there; the limit is CL_DEVICE_LOCAL_MEM_SIZE");
}

static void check_constant_buffers(RuleContext *ctx, const Kernel *kernel, const Limits *limits)
{
    for (uint32_t i = 0; i < kernel->signature->param_count; i++) {
        const Param *param = &kernel->signature->params[i];
        const Object *buffer = param->kind == PARAM_BUFFER && param->type->target->space == SPACE_CONSTANT
                                   ? bound_memory(kernel, i)
                                   : NULL;
        if (!buffer || !is_beyond(buffer->memory->size, limits->device->max_constant_buffer_size))
            continue;
        Diagnostic *d =
            report_as(ctx, limits->severity, kernel->args.items[i].value_span,
                      "%s is __constant and gets %s, but %s %s", slot_phrase(ctx, arg_slot(kernel, i)),
                      bytes_phrase(ctx, buffer->memory->size), limits->owner,
                      count_phrase(ctx, limits->device->max_constant_buffer_size));
        note_param(d, arg_slot(kernel, i));
        remark(d, "the launch fails there; declare it '__global const'");
    }
}

static void check_limit_as_side(RuleContext *ctx, const Call *call)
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
        return;
    Diagnostic *d =
        report(ctx, local->span, "the device's limit for a whole work-group is used for one side of it");
    note(d, query->span, "this limits the product of all sides");
    remark_fails_with(d, CL_INVALID_WORK_GROUP_SIZE);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    check_limit_as_side(ctx, call);
    if (call->function->action != ACTION_LAUNCH)
        return;
    const Object *queue = call_handle(call, ROLE_QUEUE);
    Limits limits = {&common_device, "common GPUs allow at most", SEVERITY_WARNING};
    if (call->is_live && queue)
        limits = (Limits){object_device(queue), "this device allows",
                          call->status ? SEVERITY_ERROR : SEVERITY_WARNING};
    if (call->function->id == API_clEnqueueNDRangeKernel)
        check_group(ctx, call, &limits);
    const Kernel *kernel = launched_kernel(call);
    if (kernel && kernel->signature) {
        check_local_memory(ctx, call, kernel, &limits);
        check_constant_buffers(ctx, kernel, &limits);
    }
}

const Rule rule_device_limit = {
    {"device-limit", "launches", SEVERITY_WARNING,
     "A work-group, __local memory or a __constant buffer beyond a device's limit", .runs_live = true},
    .on_call = on_call,
};
