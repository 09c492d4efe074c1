// redundant-copy: a write of data that the buffer provably holds already.
#include "fix/edits.h"
#include "model/command.h"
#include "model/memory.h"
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>

// In a run, a few parameters or a flag may well be the same by chance.
enum { SMALLEST_SEEN = 4096 };

static bool holds_already(const Mirror *mirror, const Use *use, Value source)
{
    const HostBlock *block = value_block(source);
    if (!mirror->site || block != mirror->pointer.block || block->writes != mirror->writes ||
        block->has_escaped || !value_is_host_memory(source) || block->kind == BLOCK_MAPPED)
        return false;
    return number_equal(source.number, mirror->pointer.number) &&
           number_equal(use->range.offset, mirror->range.offset) &&
           range_covers((Range){number_of(0), mirror->range.size}, use->range.size);
}

static void report_same_bytes(RuleContext *ctx, const Call *call)
{
    Number size = call_number(call, ROLE_SIZE);
    if (size.constant < SMALLEST_SEEN)
        return;
    bool is_again = span_equal(call->same_bytes->span, call->site->span) && !call->were_read;
    Diagnostic *d = report(ctx, call->site->span,
                           call->were_read ? "%s went to the host, and are written back unchanged"
                                           : "%s are written again, though the buffer holds them already",
                           bytes_phrase(ctx, size));
    if (!is_again)
        note_at(d, call->same_bytes, call->were_read ? "they are read here" : "they are first sent here");
    remark(d, call->were_read ? "leave the results on the device, and read them when the host needs them"
                              : "write them once, and again only after a change");
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Command *command =
        call->function->id == API_clEnqueueWriteBuffer ? model_command(ctx->model) : NULL;
    if (call->same_bytes)
        report_same_bytes(ctx, call);
    if (!command || !command->uses.count)
        return;
    const Use *use = &command->uses.items[0];
    const Storage *storage = memory_storage(use->object);
    Value source = call_value(call, ROLE_SRC_HOST);
    if (!object_is_private(use->object) || storage->is_exposed ||
        !holds_already(&storage->mirror, use, source))
        return;

    const Site *earlier = storage->mirror.site;
    const char *data = block_phrase(ctx, source.block), *buffer = object_phrase(ctx, use->object);
    if (earlier->place == call->site->place) {
        remark(report(ctx, call->site->span,
                      "%s is written to %s in each pass of the loop, though neither changes", data, buffer),
               "write it once, before the loop");
        return;
    }
    Diagnostic *d =
        report(ctx, call->site->span, "%s already holds %s, so this write copies it again", buffer, data);
    bool is_shared = memory_has(use->object, CL_MEM_USE_HOST_PTR);
    note_at(d, earlier,
            earlier != use->object->made ? "it is written here, and has not changed since"
            : is_shared                  ? "CL_MEM_USE_HOST_PTR supplies it here"
                                         : "CL_MEM_COPY_HOST_PTR supplies it here");
    if (is_shared)
        remark(d, "to publish a later change without a copy, map the buffer, change the data, and unmap it");
    const Site *site = call->site;
    // A blocking write also waits for the commands before it.
    bool may_wait = !value_is_null(call_value(call, ROLE_BLOCKING)) && model_pending(ctx->model);
    if (d && !may_wait && site->node && site->node == site->statement && !site->caller && !site->loop &&
        is_zero(api_argument(site->node, ROLE_EVENT_OUT)) &&
        is_zero(api_argument(site->node, ROLE_WAIT_LIST)) && !find_where(site->node, is_update))
        fix_delete(unsafe_fix(d, "drop the write"), ctx->sources,
                   statement_of(ctx->sources, site->function, site->node));
}

const Rule rule_redundant_copy = {
    {"redundant-copy", "memory", SEVERITY_ADVICE, "A write of data that the buffer already holds",
     .runs_live = true},
    .on_call = on_call,
};
