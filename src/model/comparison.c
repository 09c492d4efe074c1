#include "model/comparison.h"

#include "model/kernel.h"
#include "model/model.h"

static void fall_short(KernelSite *site, Shortfall shortfall, const char *reason)
{
    site->shortfall = shortfall;
    site->reason = reason;
}

static bool is_known(const Param *param)
{
    return param->kind && (param->kind != PARAM_VALUE || param->data);
}

// The builds of one kernel differ in few places, so a wrong argument most likely fits none. Of kernels with
// different names that cannot be said.
static bool is_known_in_each(const Binding *binding, uint32_t index)
{
    for (uint32_t i = 0; i < binding->candidates.count; i++) {
        const Signature *candidate = binding->candidates.items[i];
        if (index < candidate->param_count && !is_known(&candidate->params[index]))
            return false;
    }
    return binding->name && binding->candidates.count;
}

static void compare_argument(KernelSite *site, const Call *call, const Kernel *kernel)
{
    const Signature *signature = kernel->signature;
    int64_t index;
    if (!value_constant(call_value(call, ROLE_ARG_INDEX), &index)) {
        fall_short(site, SHORTFALL_VALUE, "its index is not known until the program runs; use cldiag --run");
        return;
    }
    if (index < 0 || index >= signature->param_count)
        return;
    const Param *param = &signature->params[index];
    site->index = index;
    site->parameter = param->name;
    site->type = param->type ? param->type->spelling : NULL;
    site->declared = param->span;
    site->is_ambiguous = !is_known(param) && kernel->fitting->candidates.count > 1;
    if (!is_known(param) && !kernel->name)
        fall_short(site, SHORTFALL_KERNEL,
                   "it may be for any of several kernels, which differ in this parameter; use cldiag --run");
    else if (!is_known(param) && !is_known_in_each(kernel->fitting, index))
        fall_short(site, SHORTFALL_PARAMETERS,
                   "the type of its parameter depends on code that does not parse, or on macros that are not "
                   "known until the program runs; use cldiag --run");
    else if (param->kind == PARAM_VALUE && call_argument(call, ROLE_ARG_SIZE) &&
             number_is_unknown(call_number(call, ROLE_ARG_SIZE)))
        fall_short(site, SHORTFALL_VALUE, "its size is not known: the header of its type may be missing");
}

static void compare_launch(KernelSite *site, const Kernel *kernel)
{
    const Signature *signature = kernel->signature;
    if (!signature->usage)
        fall_short(site, SHORTFALL_PARAMETERS,
                   "its kernel's body is one of several, or does not parse; use cldiag --run");
    for (uint32_t i = 0; signature->usage && i < signature->param_count; i++)
        if (signature->params[i].kind == PARAM_BUFFER && !kernel_arg(kernel, i) && kernel->has_unseen_args)
            fall_short(site, SHORTFALL_VALUE,
                       "its buffers are set where cllint could not follow them; use cldiag --run");
}

KernelSite comparison_of(const Call *call)
{
    KernelSite site = {call->site->span, .is_launch = call->function->action == ACTION_LAUNCH};
    const Object *object = call_handle(call, ROLE_KERNEL);
    const Kernel *kernel = object ? object->kernel : NULL;
    if (!kernel) {
        fall_short(&site, SHORTFALL_KERNEL, "its kernel is not a kernel that was made");
        return site;
    }
    site.kernel = kernel->name;
    if (!kernel->signature) {
        fall_short(&site, kernel->binding ? kernel->binding->shortfall : SHORTFALL_KERNEL,
                   model_unmatched_reason(object));
        return site;
    }
    site.declared = kernel->signature->span;
    if (site.is_launch)
        compare_launch(&site, kernel);
    else
        compare_argument(&site, call, kernel);
    return site;
}
