// work-size: sizes that the launch refuses, or that do not suit the kernel.
#include "query/syntax.h"
#include "query/types.h"
#include "rules/kernels.h"
#include "rules/launches/kernel_fit.h"
#include "rules/launches/limits.h"
#include "rules/phrases.h"

#include <CL/cl.h>

// The limit of every common device is a multiple of this.
enum { GROUP_GRANULE = 32 };

// For what is legal from `version` on. `by_default` is for code that names no version.
static Severity severity_from(const RuleContext *ctx, const Call *call, unsigned version, Severity by_default)
{
    if (call->is_live)
        return call->status == CL_SUCCESS ? SEVERITY_WARNING : SEVERITY_ERROR;
    if (!target_version(ctx))
        return by_default;
    return target_version(ctx) >= version ? SEVERITY_WARNING : SEVERITY_ERROR;
}

static bool check_array(RuleContext *ctx, const Call *call, ApiRole role, const char *what)
{
    const Argument *sizes = call_argument(call, role);
    const IrNode *node = ir_without_casts(sizes->node);
    const IrType *element = node && node->type->target && node->type->target->kind != TYPE_VOID
                                ? ir_element(node->type->target)
                                : NULL;
    const HostBlock *block = value_block(sizes->value);
    if (block && block->var && is_number(ir_element(block->var->type)))
        element = ir_element(block->var->type);
    uint64_t dimensions = call_bits(call, ROLE_WORK_DIM);
    int64_t room, word = call_pointer_size(call);
    if (!call->through_bindings && is_number(element) &&
        ((element->size >= 4 && (int64_t)element->size != word) || element->kind == TYPE_FLOAT) &&
        !value_is_null(sizes->value)) {
        remark(report(ctx, sizes->span, "the %s is given as '%s', but the call reads size_t", what,
                      type_name(ctx->arena, element)),
               "a cast converts no elements: the driver reads their bytes as other numbers");
        return true;
    }
    if (number_constant(value_room(sizes->value), &room) && room < (int64_t)dimensions * word) {
        remark(report(ctx, sizes->span, "the launch has %" PRIu64 " dimensions, but its %s has %" PRId64,
                      dimensions, what, room / word),
               "the driver reads past the end, and takes what lies there for a size");
        return true;
    }
    for (uint32_t d = 0; d < MIN(dimensions, sizes->item_count); d++) {
        if (sizes->items[d].kind == VALUE_UNSET) {
            remark(report(ctx, sizes->span, "dimension %u of the %s is never set", d, what),
                   "the driver takes what lies there for a size");
            return true;
        }
    }
    return false;
}

static bool check_arrays(RuleContext *ctx, const Call *call)
{
    int64_t dimensions;
    if (call->through_bindings && value_is_null(call_value(call, ROLE_WORK_DIM))) {
        Diagnostic *d =
            report(ctx, argument_span(call, ROLE_GLOBAL_SIZE), "the global size is an empty range");
        remark_fails_with(d, CL_INVALID_WORK_DIMENSION);
        remark(d, "the ranges are the offset, the global size and the local size, in that order");
        return true;
    }
    if (value_constant(call_value(call, ROLE_WORK_DIM), &dimensions) && (dimensions < 1 || dimensions > 3)) {
        remark_fails_with(report(ctx, argument_span(call, ROLE_WORK_DIM),
                                 "a launch has 1, 2 or 3 dimensions, not %" PRId64, dimensions),
                          CL_INVALID_WORK_DIMENSION);
        return true;
    }
    return check_array(ctx, call, ROLE_GLOBAL_SIZE, "global size") ||
           check_array(ctx, call, ROLE_LOCAL_SIZE, "local size") ||
           check_array(ctx, call, ROLE_GLOBAL_OFFSET, "global offset");
}

static bool is_built_for_version_1(const Kernel *kernel)
{
    const Recipe *recipe = kernel_recipe(kernel);
    return recipe && !recipe->options.is_open &&
           (!recipe->options.standard || g_str_has_prefix(recipe->options.standard, "CL1"));
}

// Every device that builds OpenCL C 2.0 takes a smaller group at the edge. In 3.0 that is optional again.
static bool takes_uneven_groups(const Call *call)
{
    const Recipe *recipe = kernel_recipe(launched_kernel(call));
    const char *standard = recipe && !recipe->options.wants_even_groups ? recipe->options.standard : NULL;
    if (!standard || g_str_has_prefix(standard, "CL1"))
        return false;
    return call->is_live ? call->status == CL_SUCCESS
                         : g_str_equal(standard, "CL2.0") || g_str_equal(standard, "CLC++");
}

static void report_uneven(RuleContext *ctx, const Call *call, const Launch *launch, uint32_t d)
{
    bool is_old = is_built_for_version_1(launched_kernel(call));
    Diagnostic *diagnostic = report_as(
        ctx, severity_from(ctx, call, 200, is_old ? SEVERITY_ERROR : SEVERITY_WARNING),
        argument_span(call, ROLE_GLOBAL_SIZE), "the global size %s is not a multiple of the local size %s%s",
        number_text(ctx->arena, launch->global[d]), number_text(ctx->arena, launch->local[d]),
        launch->dimensions > 1 ? arena_printf(ctx->arena, " in dimension %u", d) : "");
    if (!call->is_live || call->status != CL_SUCCESS)
        remark_fails_with(diagnostic, CL_INVALID_WORK_GROUP_SIZE);
    remark(diagnostic,
           "that is legal only under -cl-std=CL2.0, and on some devices of 3.0; round it up to %s, and guard "
           "the kernel",
           number_text(ctx->arena, number_round_up(launch->global[d], launch->local[d])));
}

static bool divides_by_variable(const IrNode *node)
{
    int64_t constant;
    return node->kind == IR_BINARY && node->op == OP_MOD && !literal_value(node->children[1], &constant);
}

// A program that takes a remainder may have made sure that the sizes suit each other.
static bool takes_remainder(const Site *site)
{
    return site && (find_where(site->function->body, divides_by_variable) || takes_remainder(site->caller));
}

static void report_uneven_limit(RuleContext *ctx, const Call *call, const Launch *launch, uint32_t d)
{
    Diagnostic *diagnostic =
        report_as(ctx, SEVERITY_WARNING, argument_span(call, ROLE_GLOBAL_SIZE),
                  "the global size %s is not a multiple of the local size, which is the device's limit",
                  number_text(ctx->arena, launch->global[d]));
    note(diagnostic, group_limit_query(ctx, call, d)->span, "common devices answer with a multiple of %d",
         GROUP_GRANULE);
    remark_fails_with(diagnostic, CL_INVALID_WORK_GROUP_SIZE);
    remark(diagnostic, "round the global size up and guard the kernel, or pass no local size");
}

static bool check_sizes(RuleContext *ctx, const Call *call, const Launch *launch)
{
    for (uint32_t d = 0; d < launch->dimensions; d++) {
        Number global = launch->global[d], local = launch->local[d];
        if (number_is(global, 0) || value_is_null(call_value(call, ROLE_GLOBAL_SIZE))) {
            remark(report_as(ctx, severity_from(ctx, call, 210, SEVERITY_WARNING),
                             argument_span(call, ROLE_GLOBAL_SIZE), "the global size is 0 in dimension %u",
                             d),
                   "before OpenCL 2.1 the call fails with CL_INVALID_GLOBAL_WORK_SIZE (-63); from then on, "
                   "nothing "
                   "runs");
        } else if (number_is(local, 0)) {
            Diagnostic *diagnostic =
                report(ctx, argument_span(call, ROLE_LOCAL_SIZE), "the local size is 0 in dimension %u", d);
            remark_fails_with(diagnostic, CL_INVALID_WORK_GROUP_SIZE);
            remark(diagnostic, "to let the driver choose, pass no local size at all");
        } else if (takes_uneven_groups(call)) {
            return false;
        } else if (!global.sum && !local.sum && local.constant > 0 && global.constant % local.constant) {
            report_uneven(ctx, call, launch, d);
        } else if (!global.sum && global.constant % GROUP_GRANULE && group_limit_query(ctx, call, d) &&
                   !takes_remainder(call->site)) {
            report_uneven_limit(ctx, call, launch, d);
        } else {
            continue;
        }
        return true;
    }
    return false;
}

static bool check_required(RuleContext *ctx, const Call *call, const Launch *launch, const Kernel *kernel)
{
    const uint32_t *required = kernel->signature->required_group_size;
    if (!required[0] || !launch->dimensions)
        return false;
    Number sizes[3] = {number_of(required[0]), number_of(required[1]), number_of(required[2])};
    bool differs = false;
    for (int d = 0; d < 3; d++)
        differs |= !launch->local[d].sum && launch->local[d].constant != required[d];
    if (!differs && (launch->has_local || (call->is_live && call->status == CL_SUCCESS)))
        return false;
    const char *given = sizes_phrase(ctx, launch->local, 3);
    Diagnostic *d = report_as(
        ctx, launch->has_local ? SEVERITY_ERROR : severity_from(ctx, call, 300, SEVERITY_WARNING),
        argument_span(call, ROLE_LOCAL_SIZE), "%s requires work-groups of %s, but the launch gives %s",
        kernel_phrase(ctx, kernel), sizes_phrase(ctx, sizes, 3),
        !launch->has_local ? "no local size"
        : given            ? given
                           : "another size");
    note(d, kernel->signature->span, "it has reqd_work_group_size");
    remark_fails_with(d, CL_INVALID_WORK_GROUP_SIZE);
    return true;
}

static void on_call(RuleContext *ctx, const Call *call)
{
    if (call->function->action != ACTION_LAUNCH ||
        (call->function->id == API_clEnqueueNDRangeKernel && check_arrays(ctx, call)))
        return;
    const Kernel *kernel = launched_kernel(call);
    Launch launch = launch_of(call, kernel);
    if (!check_sizes(ctx, call, &launch) && kernel && kernel->signature &&
        !check_required(ctx, call, &launch, kernel))
        check_kernel_fit(ctx, call, &launch, kernel->signature);
}

const Rule rule_work_size = {
    {"work-size", "launches", SEVERITY_ERROR,
     "Work sizes that the launch refuses, or that do not suit the kernel", .runs_live = true},
    .on_call = on_call,
};
