// kernel-name: clCreateKernel names no kernel of its program.
#include "base/spelling.h"
#include "model/kernel.h"
#include "rules/phrases.h"

#include <CL/cl.h>

enum { MOST_LISTED = 8 };

typedef struct {
    const IrFunction *namesake; // a function of that name that is no kernel
    const IrFunction *nearest, *last;
    uint32_t count;
    const char *list;
} Kernels;

static Kernels kernels_of(RuleContext *ctx, const IrUnit *unit, const char *name)
{
    Kernels kernels = {.list = ""};
    unsigned least = UINT_MAX;
    for (uint32_t i = 0; i < unit->functions.count; i++) {
        const IrFunction *function = unit->functions.items[i];
        if (function->name == name)
            kernels.namesake = function;
        if (!function->is_kernel)
            continue;
        unsigned distance = misspelling_distance(name, function->name);
        kernels.nearest = distance < least ? function : kernels.nearest;
        least = MIN(least, distance);
        kernels.last = function;
        if (++kernels.count <= MOST_LISTED)
            kernels.list =
                arena_printf(ctx->arena, "%s%s'%s'", kernels.list, *kernels.list ? ", " : "", function->name);
    }
    return kernels;
}

static void fix_name(Diagnostic *d, const Argument *name, const char *meant)
{
    const Text *text = name->texts[0];
    const IrNode *literal = text->count == 1 ? text->pieces[0].literal : NULL;
    if (literal && literal->string->length == text->pieces[0].length)
        fix_replace(unsafe_fix(d, "use '%s'", meant), literal->span, "\"%s\"", meant);
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Object *program = call->function->id == API_clCreateKernel ? call_handle(call, ROLE_PROGRAM) : NULL;
    if (program && value_is_null(call_value(call, ROLE_NAME))) {
        remark_fails_with(report(ctx, argument_span(call, ROLE_NAME), "the kernel's name is NULL"),
                          CL_INVALID_VALUE);
        return;
    }
    if (!program || !program->program->recipe || (call->is_live && call->status == CL_SUCCESS))
        return;
    const Binding *binding = kernel_binding(program->program->library, call);
    if (!binding->is_absent)
        return;
    const Compilation *compilation = program->program->recipe->compilation;
    Kernels kernels = kernels_of(ctx, compilation->unit, binding->name);
    // An option that we do not know could rename a kernel, though hardly by a letter or two.
    if (compilation->doubts.is_open && !kernels.nearest && !kernels.namesake)
        return;

    const Argument *name = call_argument(call, ROLE_NAME);
    Diagnostic *d = report(ctx, name->span, "the program has no kernel named '%s'", binding->name);
    const IrFunction *meant = kernels.nearest ? kernels.nearest : kernels.count == 1 ? kernels.last : NULL;
    if (kernels.namesake) {
        note(d, listing_origin(compilation->listing, kernels.namesake->span),
             "this function is not declared __kernel");
    } else if (meant) {
        note(d, listing_origin(compilation->listing, meant->span), "did you mean '%s'?", meant->name);
        fix_name(d, name, meant->name);
    }
    if (kernels.count)
        remark(d, "it has %s%s", kernels.list, kernels.count > MOST_LISTED ? " and more" : "");
    remark_fails_with(d, CL_INVALID_KERNEL_NAME);
}

const Rule rule_kernel_name = {
    {"kernel-name", "programs", SEVERITY_ERROR, "clCreateKernel names no kernel of its program",
     .runs_live = true},
    .on_call = on_call,
};
