// uninitialized-buffer: a kernel reads, or accumulates into, a buffer that nothing wrote.
#include "fix/edits.h"
#include "model/command.h"
#include "model/memory.h"
#include "query/syntax.h"
#include "rules/faults.h"
#include "rules/history.h"
#include "rules/phrases.h"

static bool declares_name(const IrNode *node, const void *name)
{
    return node->kind == IR_DECLARE && node->var->name == name;
}

// Only where the buffer is made in the function that launches, so that its name and size mean the same there.
static void offer_fill(RuleContext *ctx, Diagnostic *d, const Call *call, const Object *buffer)
{
    const Site *site = call->site;
    const char *queue = spelling(ctx, api_argument(site->node, ROLE_QUEUE));
    const char *size = spelling(ctx, api_argument(buffer->made->node, ROLE_SIZE));
    unsigned version = target_version(ctx);
    if (!d || !queue || !size || buffer->made->function != site->function ||
        site->loop != buffer->made->loop || !find_node(site->function->body, declares_name, buffer->name) ||
        (version && version < 120) || has_effects(api_argument(site->node, ROLE_QUEUE)) ||
        find_where(api_argument(buffer->made->node, ROLE_SIZE), is_update) ||
        !may_call_api(ctx->sources, site->function, API_clEnqueueFillBuffer))
        return;
    Fix *fix = unsafe_fix(d, "clear the buffer first");
    const char *zero = fix_free_name(fix, ctx->sources, site->span, "zero");
    const char *text = arena_printf(
        ctx->arena,
        "static const cl_uchar %s = 0;\nclEnqueueFillBuffer(%s, %s, &%s, sizeof %s, 0, %s, 0, NULL, NULL);",
        zero, queue, buffer->name, zero, zero, size);
    fix_insert(fix, ctx->sources, statement_of(ctx->sources, site->function, site->node), text, NULL);
}

static const char consequence[] =
    "a new buffer holds anything; it is often zeros on the first run, and on some drivers always";

// A run shows whether the result matters: a benchmark may well time a kernel on any data.
static void check_live(RuleContext *ctx, const Call *call, const Command *command)
{
    bool to_host = call->function->action == ACTION_MAP || call_argument(call, ROLE_DST_HOST);
    for (uint32_t i = 0; to_host && i < command->uses.count; i++) {
        const Garbage *garbage = &memory_storage(command->uses.items[i].object)->garbage;
        if (!garbage->launch || !command->uses.items[i].reads)
            continue;
        Diagnostic *d =
            report(ctx, garbage->launch->span, "the launch reads a buffer that nothing has written");
        note_at(d, garbage->made, "the buffer is made here");
        note(d, garbage->read, "the kernel reads it here");
        note_at(d, call->site, "the host takes the result here");
        remark(d, "%s", consequence);
    }
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Command *command = model_command(ctx->model);
    if (command && call->is_live)
        check_live(ctx, call, command);
    const Use *use = command ? command_unwritten_use(ctx->model, command) : NULL;
    if (!use || (!call->is_live && call->site->function->is_incomplete))
        return;
    Diagnostic *d =
        report_as(ctx, call->is_live ? SEVERITY_ADVICE : SEVERITY_WARNING, call_span(call),
                  "%s reads %s, which nothing has written",
                  command_phrase(ctx, call->function, command->kernel_name), object_phrase(ctx, use->object));
    note_made(ctx, d, use->object);
    note(d, use->in_kernel.read_first, "the kernel reads it here");
    remark(d, "%s", consequence);
    offer_fill(ctx, d, call, use->object);
}

static void on_fault(RuleContext *ctx, const KernelFault *fault)
{
    report_unwritten_seen(ctx, fault, false);
}

const Rule rule_uninitialized_buffer = {
    {"uninitialized-buffer", "memory", SEVERITY_WARNING, "A kernel reads a buffer that nothing wrote",
     .runs_live = true},
    .on_call = on_call,
    .on_fault = on_fault,
};
