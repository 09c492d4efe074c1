#include "model/candidates.h"

#include "model/memory.h"

static ArgShape shape_of_object(const Object *object)
{
    if (object->kind != HANDLE_MEM)
        return object->kind == HANDLE_SAMPLER ? ARG_SAMPLER : ARG_ANY;
    MemoryKind kind = object->memory->kind;
    return kind == MEMORY_BUFFER ? ARG_BUFFER : kind == MEMORY_IMAGE ? ARG_IMAGE : ARG_MEMORY;
}

static ArgShape shape_of_type(const IrType *type)
{
    if (type->handle == HANDLE_MEM)
        return g_str_has_prefix(type->name, "cl::Image") ? ARG_IMAGE
               : g_str_equal(type->name, "cl::Buffer")   ? ARG_BUFFER
                                                         : ARG_MEMORY;
    if (type->handle == HANDLE_SAMPLER)
        return ARG_SAMPLER;
    return type->kind == TYPE_FLOAT                   ? ARG_FLOAT
           : type->kind == TYPE_INT && type->size > 1 ? ARG_INTEGER
                                                      : ARG_ANY;
}

ArgShape arg_shape(const Call *call)
{
    const Argument *value = call_argument(call, ROLE_ARG_VALUE);
    if (!value)
        return ARG_BUFFER;
    if (value_is_null(value->value))
        return ARG_NO_VALUE;
    const Object *object = value_object(argument_item(value, 0));
    ArgShape shape = object ? shape_of_object(object) : ARG_ANY;
    const IrType *type = value->value.kind == VALUE_POINTER ? value->value.pointee : NULL;
    // A cast may say anything of a handle that we know better.
    return type && (!object || (shape == ARG_MEMORY && type->handle)) ? shape_of_type(type) : shape;
}

static bool fits_value(const IrType *type, const KernelArg *arg)
{
    int64_t size;
    if (arg->shape > ARG_FLOAT)
        return false;
    if (!type)
        return true;
    if (type->size && number_constant(arg->size, &size) && size != (int64_t)type->size)
        return false;
    // A host has no type for `half`, and passes its bits.
    return !(arg->shape == ARG_FLOAT && type->kind == TYPE_INT) &&
           !(arg->shape == ARG_INTEGER && type->kind == TYPE_FLOAT && type->size > 2);
}

static bool fits(const Signature *signature, uint32_t index, const KernelArg *arg)
{
    static const unsigned shapes[] = {
        [PARAM_BUFFER] = 1 << ARG_MEMORY | 1 << ARG_BUFFER | 1 << ARG_NO_VALUE,
        [PARAM_LOCAL] = 1 << ARG_NO_VALUE,
        [PARAM_IMAGE] = 1 << ARG_MEMORY | 1 << ARG_IMAGE,
        [PARAM_SAMPLER] = 1 << ARG_SAMPLER,
        [PARAM_OPAQUE] = 1 << ARG_MEMORY,
    };
    if (index >= signature->param_count)
        return false;
    const Param *param = &signature->params[index];
    if (param->kind == PARAM_VALUE)
        return fits_value(param->data, arg);
    return !param->kind || arg->shape == ARG_ANY || shapes[param->kind] >> arg->shape & 1;
}

bool argument_fits(const Signature *signature, uint32_t index, ArgShape shape, Number size)
{
    return fits(signature, index, &(KernelArg){.size = size, .shape = shape});
}

// A bit for each candidate with the fewest arguments that do not fit, those at `skipped` aside.
static uint64_t best_candidates(const Kernel *kernel, int64_t skipped)
{
    const Signatures *all = &kernel->binding->candidates;
    uint64_t best = 0;
    unsigned fewest = UINT_MAX;
    for (uint32_t c = 0; c < all->count; c++) {
        unsigned misfits = 0;
        for (uint32_t i = 0; i < kernel->args.count; i++)
            misfits +=
                i != skipped && kernel_arg(kernel, i) && !fits(all->items[c], i, kernel_arg(kernel, i));
        if (misfits <= fewest)
            best = (misfits == fewest ? best : 0) | UINT64_C(1) << c;
        fewest = MIN(fewest, misfits);
    }
    return best;
}

static void choose(Kernel *kernel, uint64_t chosen)
{
    kernel->fitting = binding_subset(kernel->binding, chosen);
    kernel->signature = kernel->fitting->signature;
    kernel->name = kernel->fitting->name;
}

static bool has_choice(const Kernel *kernel)
{
    return kernel->binding && kernel->binding->candidates.count > 1;
}

void candidates_prepare(Kernel *kernel, const Call *call)
{
    int64_t index;
    if (!has_choice(kernel) || !value_constant(call_value(call, ROLE_ARG_INDEX), &index) || index < 0 ||
        index >= KERNEL_MAX_ARGS)
        return;
    const Signatures *all = &kernel->binding->candidates;
    KernelArg arg = {.size = call_number(call, ROLE_ARG_SIZE), .shape = arg_shape(call)};
    uint64_t best = best_candidates(kernel, index), fitting = 0, first = 0;
    for (uint32_t c = all->count; c-- > 0;) {
        uint64_t bit = best & UINT64_C(1) << c;
        fitting |= fits(all->items[c], index, &arg) ? bit : 0;
        first = bit && index < all->items[c]->param_count ? bit : first;
    }
    choose(kernel, fitting ? fitting : best);
    if (!fitting && first && !kernel->signature->params[index].data)
        choose(kernel, first);
}

void candidates_narrow(Kernel *kernel)
{
    if (has_choice(kernel))
        choose(kernel, best_candidates(kernel, -1));
}
