// async-host-memory: the host memory of a non-blocking read, write or map is touched before any wait.
#include "model/command.h"
#include "model/host_state.h"
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>

// The latest of the commands that the access conflicts with, or NULL.
static const Command *find_conflict(const Model *model, CommandSet set, const HostAccess *access)
{
    for (const Command *command; (command = commands_take(model, &set));)
        for (uint32_t i = 0; i < command->host_uses.count; i++) {
            const HostAccess *use = &command->host_uses.items[i];
            // The data of a write may still be filled in while a user event holds it back.
            if ((use->writes || (access->writes && !command_is_held(model, command))) &&
                host_accesses_meet(use, access))
                return command;
        }
    return NULL;
}

// Reports at the command, so that the many accesses that follow one are a single finding.
static void report_conflict(RuleContext *ctx, const Command *command, const HostBlock *block,
                            const char *deed)
{
    const char *what = command_phrase(ctx, command->function, NULL);
    Diagnostic *d = report(ctx, command->site->span, "%s does not block, and %s is %s before any wait for it",
                           what, block_phrase(ctx, block), deed);
    note(d, site_end(ctx->site), "%s is %s here", block_phrase(ctx, block), deed);
    remark(d,
           "the device may use that memory at any time until the command completes; clFlush does not wait");
    // It would wait for ever for a user event that the same thread completes later.
    if (is_zero(command->blocking_node) && !command_is_held(ctx->model, command))
        fix_replace(unsafe_fix(d, "make it block"), command->blocking_node->span, "CL_TRUE");
    else
        remark(d, "call clFinish on the queue, or wait for the command's event, first");
}

static void on_host_access(RuleContext *ctx, const HostAccess *access)
{
    const Command *command = find_conflict(ctx->model, model_pending(ctx->model), access);
    if (command)
        report_conflict(ctx, command, access->pointer.block, access->writes ? "changed" : "read");
}

static void on_host_end(RuleContext *ctx, const HostBlock *block)
{
    const Command *command = NULL;
    CommandSet set = model_pending(ctx->model);
    while ((command = commands_take(ctx->model, &set)))
        if (command->host_uses.count && command->host_uses.items[0].pointer.block == block)
            break;
    if (command)
        report_conflict(ctx, command, block, block->kind == BLOCK_STACK ? "out of scope" : "freed");
}

static void check_use(RuleContext *ctx, CommandSet unordered, const HostAccess *use)
{
    const Command *command = find_conflict(ctx->model, unordered, use);
    if (command)
        report_conflict(ctx, command, use->pointer.block, "given to another call");
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Command *command = model_command(ctx->model);
    CommandSet pending = model_pending(ctx->model);
    for (uint32_t i = 0; command && i < command->host_uses.count; i++)
        check_use(ctx, pending & ~commands_before(ctx->model, command), &command->host_uses.items[i]);
    if (call->function->result == RESULT_MEM && (call_bits(call, ROLE_MEM_FLAGS) & CL_MEM_COPY_HOST_PTR))
        check_use(ctx, pending, &(HostAccess){call_value(call, ROLE_HOST_PTR), call_number(call, ROLE_SIZE)});
}

const Rule rule_async_host_memory = {
    {"async-host-memory", "ordering", SEVERITY_WARNING,
     "Host memory of a non-blocking command is touched before any wait"},
    .on_call = on_call,
    .on_host_access = on_host_access,
    .on_host_end = on_host_end,
};
