// tiny-work-group: a local size of one, or a few, on a large launch.
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/kernels.h"

enum { LARGEST_TINY_GROUP = 4, SMALLEST_LARGE_LAUNCH = 1024 };

static bool depends_on_groups(const Signature *signature)
{
    VariableSet of_groups = variable_bits(VARIABLE_LOCAL_ID) | variable_bits(VARIABLE_GROUP_ID) |
                            variable_bits(VARIABLE_LOCAL_SIZE) | variable_bits(VARIABLE_GROUP_COUNT);
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (signature->params[i].kind == PARAM_LOCAL)
            return true;
    return signature->required_group_size[0] ||
           (signature->usage && (signature->usage->arrays.count || signature->usage->cooperates ||
                                 (signature->usage->variables & of_groups)));
}

static void on_call(RuleContext *ctx, const Call *call)
{
    if (call->function->id != API_clEnqueueNDRangeKernel)
        return;
    Launch launch = launch_of(call, NULL);
    Number group = launch_volume(launch.local), total = launch_volume(launch.global);
    const Kernel *kernel = launched_kernel(call);
    const Signature *signature = kernel ? kernel->signature : NULL;
    if (group.sum || group.constant < 1 || group.constant > LARGEST_TINY_GROUP || number_is_unknown(total) ||
        (!total.sum && total.constant < SMALLEST_LARGE_LAUNCH) || (signature && depends_on_groups(signature)))
        return;
    const Argument *local = call_argument(call, ROLE_LOCAL_SIZE);
    // A general launcher is given sizes for kernels that we cannot see, often by a tuner.
    const Site *site = site_spelling(call->site, local->span);
    if (!call->is_live && !signature &&
        !(site && holds_node(site->function->body, argument_item(local, 0).origin)))
        return;
    Diagnostic *d = report(ctx, local->span, "%s runs in work-groups of %" PRId64 " work-item%s",
                           kernel_phrase(ctx, kernel), group.constant, group.constant == 1 ? "" : "s");
    remark(d, "a GPU runs 32 or 64 work-items of one group in step, so nearly all of it idles");
    // Unsafe, since a kernel with a race, or in another configuration, may give other results in larger
    // groups.
    if (local->node && serves_one_kernel(call, local->span) && signature && signature->usage)
        fix_replace(unsafe_fix(d, "let the driver choose"), local->span, "%s",
                    call->through_bindings ? "cl::NullRange" : "NULL");
}

const Rule rule_tiny_work_group = {
    {"tiny-work-group", "launches", SEVERITY_ADVICE, "A local size of one, or a few, on a large launch",
     .runs_live = true},
    .on_call = on_call,
};
