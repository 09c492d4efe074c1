// Code that serves several kernels often repeats, around an argument, the test that chose the kernel. Where
// we cannot tie the two tests, a path may pair one kernel with another's arguments.
#include "model/candidates.h"
#include "witness/state.h"

// A place that sets argument 0.
struct SharedSite {
    uint64_t place;          // first, to serve as a key
    uint32_t unsure_tests;   // before it, on the path under way
    const Signature *kernel; // the first that a path brought there
    bool has_others;
};

static void note_first_argument(Evidence *evidence, const Kernel *kernel, uint64_t place)
{
    SharedSite *shared = g_hash_table_lookup(evidence->shared_sites, &place);
    if (!shared) {
        shared =
            arena_copy(&evidence->arena, &(SharedSite){place, .kernel = kernel->signature}, sizeof *shared);
        g_hash_table_add(evidence->shared_sites, shared);
    }
    g_hash_table_insert(evidence->first_sites, (void *)kernel, shared);
    shared->unsure_tests = evidence->unsure_tests;
    shared->has_others |= !kernel->name || kernel->signature != shared->kernel;
}

static bool suits(const Kernel *kernel, const Call *call, int64_t index)
{
    if (call->function->action == ACTION_LAUNCH)
        return kernel->signature->param_count <= index;
    int64_t size;
    bool has_size = number_constant(call_number(call, ROLE_ARG_SIZE), &size);
    return argument_fits(kernel->signature, CLAMP(index, 0, KERNEL_MAX_ARGS), arg_shape(call),
                         has_size ? number_of(size) : number_unknown());
}

void evidence_call(Evidence *evidence, const Call *call)
{
    const Object *object = call_handle(call, ROLE_KERNEL);
    const Kernel *kernel = object && object->kind == HANDLE_KERNEL ? object->kernel : NULL;
    bool is_launch = call->function->action == ACTION_LAUNCH;
    if (!kernel || !kernel->signature || (!is_launch && call->function->action != ACTION_SET_ARG))
        return;
    int64_t index = kernel->args.count;
    if (!is_launch && !value_constant(call_value(call, ROLE_ARG_INDEX), &index))
        return;
    if (!is_launch && index == 0)
        note_first_argument(evidence, kernel, call->site->place);
    const SharedSite *shared = g_hash_table_lookup(evidence->first_sites, kernel);
    if (!suits(kernel, call, index))
        evidence->misfit = (Misfit){shared && evidence->unsure_tests != shared->unsure_tests ? shared : NULL,
                                    kernel->signature->is_switched};
}

bool may_suit_another_kernel(const Case *one)
{
    // A way that the budget left untried may lead to another kernel.
    for (uint32_t i = 0; (one->misfit.shared || one->misfit.is_switched) && i < one->factor_count; i++)
        if (one->factors[i].is_untried)
            return true;
    return one->misfit.shared && one->misfit.shared->has_others;
}
