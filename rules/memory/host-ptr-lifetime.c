// host-ptr-lifetime: memory in use behind CL_MEM_USE_HOST_PTR is gone, or is behind another buffer too.
#include "model/command.h"
#include "model/host_state.h"
#include "model/memory.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>

static const char *fate(const HostBlock *block)
{
    return block->kind == BLOCK_STACK ? "goes out of scope" : "is freed";
}

static HostAccess behind(const Use *use)
{
    Value pointer = memory_root(use->object)->memory->host;
    pointer.number = number_add(pointer.number, use->range.offset);
    return (HostAccess){object_is_svm(use->object) ? (Value){VALUE_UNKNOWN} : pointer, use->range.size,
                        use->writes};
}

static void explain(RuleContext *ctx, Diagnostic *d, const Object *buffer)
{
    note(d, buffer->made->span, "CL_MEM_USE_HOST_PTR makes that memory the storage of %s",
         object_phrase(ctx, buffer));
    remark(d, "keep the memory until the buffer's last command is complete, or use CL_MEM_COPY_HOST_PTR");
}

static void on_host_end(RuleContext *ctx, const HostBlock *block)
{
    CommandSet pending = model_pending(ctx->model);
    if (block->kind == BLOCK_STACK && site_ends_main(ctx->site))
        return;
    for (const Command *command; (command = commands_take(ctx->model, &pending));)
        for (uint32_t i = 0; i < command->uses.count; i++) {
            const Use *use = &command->uses.items[i];
            if (value_block(behind(use).pointer) != block)
                continue;
            Diagnostic *d =
                report(ctx, site_end(ctx->site), "%s %s while a command may still use it through %s",
                       block_phrase(ctx, block), fate(block), object_phrase(ctx, use->object));
            note_path(ctx, d, command->site, "nothing has waited for this command");
            explain(ctx, d, memory_root(use->object));
            return;
        }
}

static void report_ended(RuleContext *ctx, const Call *call, const Use *use, const HostBlock *block)
{
    Diagnostic *d = report(ctx, call_span(call), "%s is used after the host memory behind it %s",
                           object_phrase(ctx, use->object),
                           block->kind == BLOCK_STACK ? "went out of scope" : "was freed");
    note(d, site_end(block->ended), "%s %s here", block_phrase(ctx, block), fate(block));
    explain(ctx, d, memory_root(use->object));
}

static void check_shared(RuleContext *ctx, const Use *use, const Command *command)
{
    HostAccess own = behind(use);
    const Object *first = memory_root(use->object);
    for (uint32_t i = 0; i < command->uses.count; i++) {
        const Object *second = memory_root(command->uses.items[i].object);
        HostAccess other = behind(&command->uses.items[i]);
        if (first == second || !host_accesses_meet(&own, &other))
            continue;
        bool are_inputs = memory_has(first, CL_MEM_READ_ONLY) && memory_has(second, CL_MEM_READ_ONLY);
        Severity severity = own.writes || other.writes ? SEVERITY_ERROR
                            : are_inputs               ? SEVERITY_ADVICE
                                                       : SEVERITY_WARNING;
        Diagnostic *d =
            report_as(ctx, severity, ctx->site->span, "%s is behind two buffers that are in use together",
                      block_phrase(ctx, own.pointer.block));
        note_made(ctx, d, first);
        note_made(ctx, d, second);
        remark(d, "the result is undefined: a driver may keep a copy for each; use one buffer, or "
                  "sub-buffers of one");
        return;
    }
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Command *command = model_command(ctx->model);
    for (uint32_t i = 0; command && !call->is_live && i < command->uses.count; i++) {
        const Use *use = &command->uses.items[i];
        const HostBlock *block = value_block(behind(use).pointer);
        if (block && block->ended && block->kind != BLOCK_SVM) {
            report_ended(ctx, call, use, block);
        } else if (block) {
            check_shared(ctx, use, command);
            CommandSet pending = model_pending(ctx->model);
            for (const Command *other; (other = commands_take(ctx->model, &pending));)
                check_shared(ctx, use, other);
        }
    }
}

const Rule rule_host_ptr_lifetime = {
    {"host-ptr-lifetime", "memory", SEVERITY_ERROR,
     "The memory behind CL_MEM_USE_HOST_PTR ends while its buffer is in use"},
    .on_call = on_call,
    .on_host_end = on_host_end,
};
