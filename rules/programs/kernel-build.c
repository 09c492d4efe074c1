// kernel-build: source that cannot compile, a malformed option, or builds and kernels in the wrong order.
#include "rules/kernels.h"
#include "rules/phrases.h"
#include "rules/programs/option_fix.h"

#include <CL/cl.h>

static bool check_options(RuleContext *ctx, const Call *call)
{
    const Argument *argument = call_argument(call, ROLE_OPTIONS);
    BuildOptions options = build_options_parse(ctx->arena, call_pattern(call, ROLE_OPTIONS));
    if (!options.malformed)
        return false;
    Diagnostic *d = report(ctx, argument->span, "the build option '%s' %s",
                           pattern_text(ctx->arena, options.malformed), options.problem);
    remark(d, "the build fails, or goes on without what was meant");
    if (options.correction && pattern_is_known(options.correction)) {
        label(d, "did you mean '%s'?", options.correction);
        offer_option(d, argument->texts[0], options.malformed, options.correction);
    }
    return true;
}

static void check_source(RuleContext *ctx, const Call *call, const Object *program)
{
    const Recipe *recipe = program_recipe_after(program, call);
    const Compilation *compilation = recipe ? recipe_compilation(program->program->library, recipe) : NULL;
    if (!compilation || !compilation->unit || !compilation->unit->errors.count)
        return;
    int status =
        call->function->id == API_clBuildProgram ? CL_BUILD_PROGRAM_FAILURE : CL_COMPILE_PROGRAM_FAILURE;
    // A driver that refuses something else has not looked at the source.
    const IrError *error =
        call->is_live && call->status != status ? NULL : compilation_certain_error(compilation);
    if (!error)
        return;
    // The overloads on offer depend on a device's extensions, and the width of its size_t.
    bool varies = !call->is_live && g_str_has_suffix(error->message, "is ambiguous");
    Diagnostic *d = report_as(ctx, varies ? SEVERITY_WARNING : SEVERITY_ERROR, call->site->span,
                              "the kernel source does not compile%s: %s", varies ? " on most devices" : "",
                              error->message);
    note(d, listing_origin(compilation->listing, error->span), "the compiler stops here");
    remark_fails_with(d, status);
}

static void on_kernel_error(RuleContext *ctx, const Compilation *compilation, const IrError *error)
{
    report(ctx, listing_origin(compilation->listing, error->span), "the kernel source does not compile: %s",
           error->message);
}

// A kernel that was found by its name has had no build of its own.
static void check_found(RuleContext *ctx, const Call *call)
{
    const Kernel *kernel = launched_body(call);
    const Compilation *compilation = kernel && !call->is_live ? kernel->signature->usage->compilation : NULL;
    const IrError *error =
        compilation && !compilation->is_given_whole ? compilation_own_error(compilation) : NULL;
    if (error)
        on_kernel_error(ctx, compilation, error);
}

static void check_built(RuleContext *ctx, const Call *call, const Object *program)
{
    ProgramState state = program->program->state;
    if (state == PROGRAM_BUILT || !object_is_private(program))
        return;
    Diagnostic *d = report(ctx, argument_span(call, ROLE_PROGRAM), "a kernel is made from %s, which %s",
                           object_phrase(ctx, program),
                           state == PROGRAM_COMPILED ? "is compiled but not linked" : "has not been built");
    note(d, program->made->span, "the program is made here");
    remark_fails_with(d, CL_INVALID_PROGRAM_EXECUTABLE);
}

// The end of a C++ wrapper is seen for certain only where it is a variable of its own.
static bool is_followed(const Object *kernel)
{
    const IrNode *statement = kernel->made ? kernel->made->statement : NULL;
    return object_is_private(kernel) && (!kernel->is_wrapped || (statement && statement->kind == IR_DECLARE &&
                                                                 statement->var->type->handle));
}

// A kernel of the program that is certainly not released, or NULL.
static const Object *living_kernel(const Model *model, const Object *program)
{
    const Object *living = NULL;
    for (const GList *link = model_objects(model); link && program->dependents; link = link->next) {
        const Object *object = link->data;
        // One that we lost track of may have been released as a foreign one.
        if (object->kind == HANDLE_KERNEL && object->is_foreign && object->references < 0)
            return NULL;
        if (object->owner == program && is_followed(object) && object->references > 0)
            living = object;
    }
    return living;
}

static void check_rebuilt(RuleContext *ctx, const Call *call, const Object *program)
{
    const Object *kernel = living_kernel(ctx->model, program);
    if (!kernel || program->program->state != PROGRAM_BUILT)
        return;
    Diagnostic *d = report(ctx, argument_span(call, ROLE_PROGRAM), "%s is built again while it has a kernel",
                           object_phrase(ctx, program));
    note(d, kernel->made->span, "%s is made here, and not yet released", object_phrase(ctx, kernel));
    remark_fails_with(d, CL_INVALID_OPERATION);
    remark(d, "release its kernels first, or make another program from the source");
}

static void on_call(RuleContext *ctx, const Call *call)
{
    check_found(ctx, call);
    bool builds = call->function->action == ACTION_BUILD;
    if ((!builds && call->function->action != ACTION_CREATE) || (call->is_live && call->status == CL_SUCCESS))
        return;
    const Object *program = call_handle(call, ROLE_PROGRAM);
    if (builds && !check_options(ctx, call) && program)
        check_source(ctx, call, program);
    if (builds && program)
        check_rebuilt(ctx, call, program);
    if (!builds && program)
        check_built(ctx, call, program);
}

const Rule rule_kernel_build = {
    {"kernel-build", "programs", SEVERITY_ERROR, "A program cannot be built, or is used unbuilt",
     .runs_live = true},
    .on_call = on_call,
    .on_kernel_error = on_kernel_error,
};
