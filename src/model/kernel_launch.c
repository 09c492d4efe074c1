// A launch in the terms of its kernel's body.
#include "model/kernel.h"

// As the kernel sees it: a run gives the bits alone.
static Number integer_argument(const Param *param, const KernelArg *arg)
{
    const IrType *type = param->data;
    if (!arg || param->kind != PARAM_VALUE || !type || type->kind != TYPE_INT ||
        !number_is(arg->size, type->size))
        return number_unknown();
    Number number = value_number(arg->value);
    if (number.sum || type->size >= sizeof(int64_t))
        return number;
    int64_t range = INT64_C(1) << 8 * type->size, bits = number.constant & (range - 1);
    return number_of(type->is_signed && bits >= range / 2 ? bits - range : bits);
}

static Launch launch_of_any_size(const Kernel *kernel)
{
    const Signature *signature = kernel ? kernel->signature : NULL;
    Launch launch = {.arg_count = signature ? MIN(signature->param_count, LAUNCH_MAX_ARGS) : 0};
    for (uint32_t i = 0; i < launch.arg_count; i++)
        launch.args[i] = integer_argument(&signature->params[i], kernel_arg(kernel, i));
    for (int d = 0; d < 3; d++)
        launch.global[d] = launch.local[d] = launch.offset[d] = number_unknown();
    return launch;
}

static uint32_t distance_to_alias(const Kernel *kernel, uint32_t index)
{
    const KernelArg *arg = kernel_arg(kernel, index);
    const Object *buffer = arg ? value_object(arg->value) : NULL;
    for (uint32_t i = 0; buffer && !buffer->is_foreign && i < index; i++)
        if (kernel_arg(kernel, i) && value_object(kernel_arg(kernel, i)->value) == buffer &&
            kernel->signature->params[i].kind == PARAM_BUFFER &&
            kernel->signature->params[index].kind == PARAM_BUFFER)
            return index - i;
    return 0;
}

Launch launch_of(const Call *call, const Kernel *kernel)
{
    Launch launch = launch_of_any_size(kernel);
    const Argument *global = call_argument(call, ROLE_GLOBAL_SIZE);
    const Argument *local = call_argument(call, ROLE_LOCAL_SIZE);
    const Argument *offset = call_argument(call, ROLE_GLOBAL_OFFSET);
    uint64_t dimensions = global ? call_bits(call, ROLE_WORK_DIM) : 1;
    if (dimensions == 0 || dimensions > 3)
        return launch;
    launch.dimensions = dimensions;
    for (uint32_t i = 0; i < launch.arg_count; i++)
        launch.alias_distance[i] = distance_to_alias(kernel, i);
    launch.has_local = !local || !value_is_null(local->value);
    for (uint32_t d = 0; d < 3; d++) {
        bool is_given = global && d < dimensions;
        launch.global[d] = is_given ? value_number(argument_item(global, d)) : number_of(1);
        launch.local[d] = is_given ? value_number(argument_item(local, d)) : number_of(1);
        launch.offset[d] =
            is_given && !value_is_null(offset->value) ? value_number(argument_item(offset, d)) : number_of(0);
    }
    return launch;
}

ArgUse kernel_arg_use(const Object *kernel, uint32_t index)
{
    const Signature *signature = kernel->kernel->signature;
    if (!signature || !signature->usage || index >= signature->param_count)
        return (ArgUse){.may_read = true, .may_write = true};
    const Region *region = &signature->usage->params[index];
    ArgUse use = {region->may_read, region->may_write};
    Launch launch = launch_of_any_size(kernel->kernel);
    const KernelArg *arg = kernel_arg(kernel->kernel, index);
    for (uint32_t i = 0; i < region->accesses.count; i++) {
        const Access *access = &region->accesses.items[i];
        bool is_new = (access->reads && !use.read.file) || (access->writes && !use.write.file);
        // Source that the host computes has no file, so a use in it is placed where the argument is set.
        Span span = access->at.span.file || !arg ? access->at.span : arg->value_span;
        if (is_new && launch_may_reach(&launch, access->guard, false)) {
            use.read = access->reads && !use.read.file ? span : use.read;
            use.write = access->writes && !use.write.file ? span : use.write;
        }
        if (access->reads && access->is_first && !use.read_first.file &&
            launch_may_reach(&launch, access->guard, true))
            use.read_first = span;
    }
    use.skips_start = use.write.file && launch_skips_start(&launch, region);
    return use;
}
