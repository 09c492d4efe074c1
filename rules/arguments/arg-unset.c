// arg-unset: a launch with a parameter that was never set, or set to a buffer that was not yet made.
#include "rules/kernels.h"
#include "rules/phrases.h"

#include <CL/cl.h>

static void check_null_buffers(RuleContext *ctx, const Call *call, const Kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->signature->param_count; i++) {
        const KernelArg *arg = kernel_arg(kernel, i);
        if (!arg || kernel->signature->params[i].kind != PARAM_BUFFER || !value_is_null(arg->value))
            continue;
        Launch launch = launch_of(call, kernel);
        Witness witness;
        if (!launch.dimensions ||
            !launch_overruns(&launch, &kernel->signature->usage->params[i], number_of(1), &witness))
            continue;
        Diagnostic *d = report_as(
            ctx, SEVERITY_WARNING, arg->value_span, "%s is a null handle, but the kernel %s through it",
            slot_phrase(ctx, arg_slot(kernel, i)), witness.access->writes ? "writes" : "reads");
        note(d, witness.access->at.span, "nothing tests the pointer before this");
        note(d, call->site->span, "the kernel is launched here");
        remark(d, "the handle is copied when the argument is set, not at the launch; make the buffer first");
    }
}

static void check_unset(RuleContext *ctx, const Call *call)
{
    const Kernel *kernel = launched_kernel(call);
    if (!kernel || (call->is_live && call->status == CL_SUCCESS) || kernel->has_unseen_args ||
        !object_is_private(call_handle(call, ROLE_KERNEL)))
        return;
    // With no signature, a hole below an argument that was set is still certain, but for an FPGA's streams.
    const Recipe *recipe = kernel_recipe(kernel);
    if (!kernel->signature && !call->is_live && recipe && recipe->kind == RECIPE_BINARY)
        return;
    uint32_t count = kernel->signature ? kernel->signature->param_count - kernel->signature->optional_count
                                       : kernel->args.count,
             unset = 0, first = 0;
    for (uint32_t i = count; i-- > 0;) {
        if (!kernel_arg(kernel, i)) {
            unset++;
            first = i;
        }
    }
    if (unset == 0)
        return;
    const char *others =
        unset > 1 ? arena_printf(ctx->arena, ", nor %s %u more", unset > 2 ? "are" : "is", unset - 1) : "";
    Diagnostic *d = report(ctx, call->site->span, "%s is not set before this launch%s",
                           slot_phrase(ctx, arg_slot(kernel, first)), others);
    for (uint32_t i = first; kernel->signature && i < count; i++)
        if (!kernel_arg(kernel, i))
            note(d, kernel->signature->params[i].span, "parameter %u gets no value", i);
    if (call->site->caller)
        note(d, call->site->caller->span, "the launch is reached from here");
    remark_fails_with(d, CL_INVALID_KERNEL_ARGS);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    check_unset(ctx, call);
    if (launched_body(call))
        check_null_buffers(ctx, call, launched_body(call));
}

const Rule rule_arg_unset = {
    {"arg-unset", "arguments", SEVERITY_ERROR, "A launch with a parameter that was never set",
     .runs_live = true},
    .on_call = on_call,
};
