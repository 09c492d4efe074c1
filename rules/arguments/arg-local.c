// arg-local: a value for a __local parameter, none for another, or too little __local memory.
#include "model/device.h"
#include "query/types.h"
#include "rules/faults.h"
#include "rules/phrases.h"
#include "rules/set_arg.h"

#include <CL/cl.h>
#include <string.h>

static bool may_be_empty(const RuleContext *ctx, const Call *call)
{
    enum { FIRST_VERSION = 310 };
    if (!call->is_live)
        return target_version(ctx) >= FIRST_VERSION;
    return object_device(call_handle(call, ROLE_KERNEL))->platform_version >= FIRST_VERSION;
}

static void check_setting(RuleContext *ctx, const SetArg *arg)
{
    const Param *param = arg->slot.param;
    Value pointer = arg->value->value;
    Diagnostic *d = NULL;
    if (param->kind == PARAM_LOCAL && (value_is_address(pointer) || value_object(pointer) || arg->object)) {
        d = report(ctx, arg->value->span, "%s is __local memory, which takes a size and no value",
                   slot_phrase(ctx, arg->slot));
        remark_fails_with(d, CL_INVALID_ARG_VALUE);
        remark(d, arg->call->through_bindings ? "pass cl::Local(bytes)"
                                              : "pass the bytes that one work-group needs, and NULL");
    } else if (param->kind == PARAM_LOCAL && value_is_null(arg->size->value) &&
               !may_be_empty(ctx, arg->call)) {
        d = report(ctx, arg->size->span, "%s is __local memory of no bytes", slot_phrase(ctx, arg->slot));
        remark_fails_with(d, CL_INVALID_ARG_SIZE);
        remark(d, "that is legal only from OpenCL 3.1 on");
    } else if (param->kind != PARAM_LOCAL && param->kind != PARAM_BUFFER && value_is_null(pointer)) {
        d = report(ctx, arg->value->span, "%s is %s, but it is given no value, as if it were __local",
                   slot_phrase(ctx, arg->slot), param_phrase(ctx, param));
        remark_fails_with(d, CL_INVALID_ARG_VALUE);
    }
    note_param(d, arg->slot);
}

static void report_short(RuleContext *ctx, const Call *call, ArgSlot slot, const Launch *launch,
                         const Witness *witness)
{
    const KernelArg *arg = kernel_arg(slot.kernel, slot.index);
    const char *need = witness->is_exact ? bytes_phrase(ctx, number_of(witness->end)) : "more";
    Diagnostic *d = report(ctx, arg->size_span, "%s gets %s of __local memory, but a work-group uses %s",
                           slot_phrase(ctx, slot), bytes_phrase(ctx, arg->size), need);
    const char *group = sizes_phrase(ctx, launch->local, launch->dimensions);
    note(d, witness->access->at.span, "this goes past the end");
    if (group)
        note(d, call->site->span, "the work-group is %s here", group);
    remark(d, "the work-items overwrite other __local memory, with no error");

    const IrType *element = slot.param->data;
    const char *type = element ? host_type_for(ctx->arena, element) : NULL,
               *size = as_factor(ctx, arg->size_node);
    Witness unused;
    if (!d || !type || !size || strstr(size, "sizeof") || strstr(size, "Local") ||
        launch_overruns(launch, &slot.kernel->signature->usage->params[slot.index],
                        number_mul(arg->size, number_of(element->size)), &unused))
        return;
    label(d, "a count of elements, where bytes are due");
    fix_replace(unsafe_fix(d, "give the size in bytes"), arg->size_node->span, "%s * sizeof(%s)", size, type);
}

static void check_launch(RuleContext *ctx, const Call *call, const Kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->signature->param_count; i++) {
        const KernelArg *arg = kernel_arg(kernel, i);
        if (kernel->signature->params[i].kind != PARAM_LOCAL || !arg || arg->value.kind == VALUE_HANDLE)
            continue;
        Launch launch = launch_of(call, kernel);
        Witness witness;
        if (launch_overruns(&launch, &kernel->signature->usage->params[i], arg->size, &witness))
            report_short(ctx, call, arg_slot(kernel, i), &launch, &witness);
    }
}

static void on_call(RuleContext *ctx, const Call *call)
{
    SetArg arg;
    if (set_arg_read(&arg, call) && arg.slot.param)
        check_setting(ctx, &arg);
    if (launched_body(call))
        check_launch(ctx, call, launched_body(call));
}

static void on_fault(RuleContext *ctx, const KernelFault *fault)
{
    report_overrun_seen(ctx, fault, OVERRUN_OF_LOCAL_ARGUMENT);
}

const Rule rule_arg_local = {
    {"arg-local", "arguments", SEVERITY_ERROR,
     "A __local argument has a value or too few bytes, or another has no value", .runs_live = true},
    .on_call = on_call,
    .on_fault = on_fault,
};
