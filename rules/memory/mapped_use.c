// Holds a command's use of memory against each mapping of it.
#include "rules/memory/mapped_use.h"

#include "model/memory.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <CL/cl.h>

void check_use_while_mapped(RuleContext *ctx, const Call *call, const Use *use)
{
    const Command *command = model_command(ctx->model);
    // A command that waits for a user event may be let go after the unmap.
    if (!memory_mapping_count(use->object) || command_is_held(ctx->model, command))
        return;
    for (uint32_t i = 0; i < memory_mapping_count(use->object); i++) {
        const Mapping *mapping = memory_mapping(use->object, i);
        bool for_writing = mapping->flags & ~(uint64_t)CL_MAP_READ;
        bool is_used = use->reads || use->writes || use->in_kernel.may_read || use->in_kernel.may_write;
        if (!(use->writes || (for_writing && is_used)) ||
            !ranges_meet(use->range, mapping->range, memory_root(use->object)->memory->size))
            continue;
        Diagnostic *d = report(ctx, call_span(call), "%s %s %s while it is mapped%s",
                               command_phrase(ctx, command->function, command->kernel_name),
                               use->writes ? "writes" : "uses", object_phrase(ctx, use->object),
                               for_writing ? " for writing" : "");
        note_path(ctx, d, mapping->site, "it is mapped here");
        remark(d, "unmap it first: where the mapping is a copy, one side does not see what the other wrote");
        return;
    }
}
