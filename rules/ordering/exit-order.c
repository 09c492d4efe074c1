// exit-order: the program ends while commands use its memory, or calls OpenCL once the driver may be gone.
#include "model/command.h"
#include "model/memory.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>

// The bindings keep static objects of their own, so drivers have learnt to bear a wrapper's release.
static void on_call(RuleContext *ctx, const Call *call)
{
    const Thread *thread = call->thread;
    if (!thread || !(thread->is_exiting || thread->at_exit.file) ||
        (call->through_bindings && call->function->action == ACTION_RELEASE))
        return;
    Span span = thread->at_exit.file ? thread->at_exit : call->site->span;
    Diagnostic *d =
        report_as(ctx, thread->is_exiting ? SEVERITY_WARNING : SEVERITY_ADVICE, span,
                  "OpenCL is called after the program has begun to exit, when the driver may be gone");
    if (thread->at_exit.file)
        note(d, call->site->span, "%s is called here", call->function->name);
    remark(d, "%s;\nclean up before 'main' returns, or leave it to the system",
           thread->is_exiting ? "this destructor or handler was set up before the driver was loaded, so it "
                                "runs after the driver's own"
                              : "the parts of a driver that are loaded later, such as its compiler, are torn "
                                "down first");
}

// Memory that is freed or goes out of scope before is for async-host-memory.
static bool uses_host_memory(const Model *model, const Command *command)
{
    if (command->function->action == ACTION_TRANSFER && model_is_live(model))
        return api_param_index(command->function, ROLE_BLOCKING) >= 0;
    if (command->function->action == ACTION_TRANSFER)
        return command->host_uses.count && !command->host_uses.items[0].pointer.block->ended;
    for (uint32_t i = 0; command->function->action == ACTION_LAUNCH && i < command->uses.count; i++)
        if (memory_root(command->uses.items[i].object)->memory->flags & CL_MEM_USE_HOST_PTR)
            return true;
    return false;
}

static void on_exit_of_program(RuleContext *ctx)
{
    CommandSet pending = model_pending(ctx->model);
    for (const Command *command; (command = commands_take(ctx->model, &pending));) {
        if (!command->queue || !uses_host_memory(ctx->model, command) || command_is_held(ctx->model, command))
            continue;
        Diagnostic *d =
            report(ctx, command->site->span, "the program exits while %s may still use its memory",
                   command_phrase(ctx, command->function, command->kernel_name));
        remark(d,
               "the driver's threads run on while the process is torn down, and a release does not wait;\n"
               "call clFinish on %s first",
               object_phrase(ctx, command->queue));
        return;
    }
}

const Rule rule_exit_order = {
    {"exit-order", "ordering", SEVERITY_WARNING,
     "Commands in flight at exit, or OpenCL calls from a static destructor", .runs_live = true},
    .on_call = on_call,
    .on_exit = on_exit_of_program,
};
