// Holds a legal launch against the kernel's __local arrays, and against the dimensions that it indexes by.
#include "rules/launches/kernel_fit.h"

#include "query/syntax.h"
#include "rules/kernels.h"
#include "rules/phrases.h"

// A driver that is left to choose picks no work-group beyond this.
enum { LARGEST_CHOSEN_GROUP = 1024 };

static bool group_overruns(const Launch *launch, const Region *array, Witness *witness)
{
    return launch_overruns(launch, array, number_of(array->size), witness) &&
           access_outgrows(witness->access);
}

// Whether the driver's own choice of a group, along one dimension, could overrun the array.
static bool choice_overruns(Launch launch, const Region *array, Witness *witness)
{
    if (launch.has_local || !launch.dimensions || number_is_unknown(launch.global[0]))
        return false;
    int64_t size =
        launch.global[0].sum ? LARGEST_CHOSEN_GROUP : MIN(launch.global[0].constant, LARGEST_CHOSEN_GROUP);
    launch.global[0] = launch.local[0] = number_of(size);
    launch.global[1] = launch.local[1] = launch.global[2] = launch.local[2] = number_of(1);
    return group_overruns(&launch, array, witness);
}

static void check_tile(RuleContext *ctx, const Call *call, const Launch *launch, const Region *array)
{
    Witness witness;
    const char *fault, *symptom = "this goes past its end";
    if (group_overruns(launch, array, &witness)) {
        fault = "is too large for";
    } else if (launch_underfills(launch, array, &witness)) {
        fault = "fills only a part of";
        symptom = "this reads what no work-item wrote";
    } else if (choice_overruns(*launch, array, &witness)) {
        fault = "may be too large for";
    } else {
        return;
    }
    const char *group = sizes_phrase(ctx, launch->local, launch->dimensions);
    Diagnostic *d = report_as(ctx, SEVERITY_WARNING, argument_span(call, ROLE_LOCAL_SIZE),
                              "%s %s the __local array '%s' of %s",
                              !launch->has_local ? "the work-group that the driver chooses"
                              : group            ? arena_printf(ctx->arena, "a work-group of %s", group)
                                                 : "the work-group",
                              fault, array->name, kernel_phrase(ctx, launched_kernel(call)));
    note(d, array->span, "it has %" PRIu64 " elements", array->size / array->element_size);
    note(d, witness.access->at.span, "%s", symptom);
    remark(d,
           "the launch succeeds, and gives wrong values; use the local size that the kernel is written for");
}

// Whether the host has a global size for the dimension, and leaves it out.
static bool has_size_for(const Call *call, uint32_t dimension)
{
    const Argument *global = call_argument(call, ROLE_GLOBAL_SIZE);
    const IrNode *array = global ? ir_without_casts(global->node) : NULL;
    if (!array || array->kind != IR_VAR || array->type->kind != TYPE_ARRAY || array->type->count <= dimension)
        return false;
    const IrNode *sizes = initializer_of(array->var), *size = sizes ? ir_child(sizes, dimension) : NULL;
    int64_t constant;
    return !sizes || (size && !(literal_value(size, &constant) && constant <= 1));
}

// One row may be all that is wanted, unless something counts the rows, or there is an item for each element.
static bool expects_rows(const Call *call, const Launch *launch, const Region *region, Number size,
                         const Witness *witness, uint32_t dimension)
{
    return has_size_for(call, dimension) || launch_bounds_dimension(launch, witness->access, dimension) ||
           number_equal(number_mul(launch_volume(launch->global), number_of(region->element_size)), size);
}

static void check_dimension(RuleContext *ctx, const Call *call, const Launch *launch, uint32_t dimension)
{
    const Kernel *kernel = launched_kernel(call);
    const Usage *usage = kernel->signature->usage;
    if (kernel->most_dimensions > dimension ||
        !(usage->variables &
          (variable_bit(VARIABLE_GLOBAL_ID, dimension) | variable_bit(VARIABLE_GROUP_ID, dimension))))
        return;
    for (uint32_t i = 0; i < kernel->signature->param_count; i++) {
        const Object *buffer = bound_memory(kernel, i);
        Witness witness;
        if (!buffer ||
            !launch_misses_dimension(launch, &usage->params[i], buffer->memory->size, dimension, &witness))
            continue;
        bool is_mistake =
            expects_rows(call, launch, &usage->params[i], buffer->memory->size, &witness, dimension);
        Diagnostic *d = report_as(
            ctx, is_mistake ? SEVERITY_WARNING : SEVERITY_ADVICE, argument_span(call, ROLE_WORK_DIM),
            "%s indexes by dimension %u, but the launch has only %s", kernel_phrase(ctx, kernel), dimension,
            launch->dimensions == 1 ? "dimension 0" : "dimensions 0 and 1");
        note(d, witness.access->at.span, "that id is always 0 here, so the rest of %s is never written",
             object_phrase(ctx, buffer));
        return;
    }
}

void check_kernel_fit(RuleContext *ctx, const Call *call, const Launch *launch, const Signature *signature)
{
    const Usage *usage = signature->usage;
    if (!usage || !launch->dimensions)
        return;
    for (uint32_t i = 0; i < usage->arrays.count; i++)
        if (usage->arrays.items[i]->size && (launch->has_local || !signature->required_group_size[0]))
            check_tile(ctx, call, launch, usage->arrays.items[i]);
    for (uint32_t d = launch->dimensions; d < 3; d++)
        check_dimension(ctx, call, launch, d);
}
