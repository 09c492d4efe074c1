// Code that serves several kernels often repeats, around an argument, the test that chose the kernel. Where
// we cannot tie the two tests, a path may pair one kernel with another's arguments.
#include "model/candidates.h"
#include "witness/state.h"

// A place that sets argument 0, and the kernels that paths have brought there.
struct SharedSite {
    uint64_t place;        // first, to serve as a key
    uint32_t unsure_tests; // before it, on the path under way
    LIST(const Signature *) kernels;
    bool is_open; // one was known only as a choice of names, of which we may have missed some
};

static void add_kernel(Evidence *evidence, SharedSite *shared, const Signature *signature)
{
    for (uint32_t i = 0; i < shared->kernels.count; i++)
        if (shared->kernels.items[i] == signature)
            return;
    LIST_PUSH(&evidence->arena, &shared->kernels, signature);
}

static void note_first_argument(Evidence *evidence, const Kernel *kernel, uint64_t place)
{
    SharedSite *shared = g_hash_table_lookup(evidence->shared_sites, &place);
    if (!shared) {
        shared = arena_copy(&evidence->arena, &(SharedSite){place}, sizeof *shared);
        g_hash_table_add(evidence->shared_sites, shared);
    }
    g_hash_table_insert(evidence->first_sites, (void *)kernel, shared);
    shared->unsure_tests = evidence->unsure_tests;
    shared->is_open |= !kernel->name;
    if (kernel->name)
        add_kernel(evidence, shared, kernel->signature);
}

static bool suits(const Signature *signature, const Misfit *misfit)
{
    return misfit->is_launch ? signature->param_count <= misfit->index
                             : argument_fits(signature, misfit->index, misfit->shape, misfit->size);
}

void evidence_call(Evidence *evidence, const Call *call)
{
    const Object *object = call_handle(call, ROLE_KERNEL);
    const Kernel *kernel = object && object->kind == HANDLE_KERNEL ? object->kernel : NULL;
    Misfit misfit = {.is_launch = call->function->action == ACTION_LAUNCH};
    int64_t index = kernel ? kernel->args.count : 0, size;
    if (!kernel || !kernel->signature || (!misfit.is_launch && call->function->action != ACTION_SET_ARG) ||
        (!misfit.is_launch && !value_constant(call_value(call, ROLE_ARG_INDEX), &index)))
        return;
    if (!misfit.is_launch && index == 0) {
        note_first_argument(evidence, kernel, call->site->place);
        return;
    }
    misfit.shared = g_hash_table_lookup(evidence->first_sites, kernel);
    misfit.index = CLAMP(index, 0, KERNEL_MAX_ARGS);
    misfit.shape = arg_shape(call);
    misfit.size =
        number_constant(call_number(call, ROLE_ARG_SIZE), &size) ? number_of(size) : number_unknown();
    if (misfit.shared && !suits(kernel->signature, &misfit) &&
        evidence->unsure_tests != misfit.shared->unsure_tests)
        evidence->misfit = misfit;
}

bool suits_another_kernel(const Misfit *misfit)
{
    for (uint32_t i = 0; misfit->shared && i < misfit->shared->kernels.count; i++)
        if (suits(misfit->shared->kernels.items[i], misfit))
            return true;
    return misfit->shared && misfit->shared->is_open;
}
