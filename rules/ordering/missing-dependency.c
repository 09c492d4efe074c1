// missing-dependency: two commands touch the same bytes, one of them writing, and nothing orders them.
#include "model/command.h"
#include "model/memory.h"
#include "rules/history.h"
#include "rules/phrases.h"

static bool is_launch(const Command *command)
{
    return command->function->action == ACTION_LAUNCH;
}

// Which bytes a kernel touches is unknown, so this asks for signs that the work was split on purpose.
static bool may_be_disjoint(const Command *a, const Use *use_a, const Command *b, const Use *use_b)
{
    if (!is_launch(a) && !is_launch(b))
        return false;
    if (!is_launch(a))
        return may_be_disjoint(b, use_b, a, use_a);
    // Two kernels may share out what they write: the interior and the border, or a half each.
    bool share_out =
        use_a->writes && use_b->writes && (use_a->in_kernel.skips_start || use_b->in_kernel.skips_start);
    if (is_launch(b))
        return a->has_offset || b->has_offset ||
               (a->kernel_name == b->kernel_name ? a->scalars != b->scalars : share_out);
    Range part = {number_sub(use_b->range.offset, use_a->range.offset), use_b->range.size};
    bool both_at_start = number_is(part.offset, 0) && !a->has_offset && (a->is_first_launch || !a->scalars);
    return use_b->object->memory->kind == MEMORY_BUFFER && !both_at_start &&
           !range_covers(part, use_a->range.size);
}

static bool conflict(const Command *a, const Use *use_a, const Command *b, const Use *use_b)
{
    const Object *root = memory_root(use_a->object);
    bool clash = (use_a->writes && (use_b->reads || use_b->writes)) || (use_b->writes && use_a->reads);
    return clash && root == memory_root(use_b->object) &&
           ranges_meet(use_a->range, use_b->range, root->memory->size) &&
           !may_be_disjoint(a, use_a, b, use_b);
}

static void report_conflict(RuleContext *ctx, const Call *call, const Use *use, const Command *earlier,
                            const Use *earlier_use)
{
    const Command *command = model_command(ctx->model);
    const char *other = command_phrase(ctx, earlier->function, earlier->kernel_name);
    Diagnostic *d =
        report(ctx, call_span(call), "%s %s %s while %s may still be %s it",
               command_phrase(ctx, command->function, command->kernel_name),
               command->kernel_name ? (use->writes ? "writes" : "reads")
               : use->writes        ? "changes"
                                    : "takes from",
               object_phrase(ctx, use->object), other, earlier_use->writes ? "writing" : "reading");
    note_path(ctx, d, earlier->site, arena_printf(ctx->arena, "%s is enqueued here", other));
    if (command->queue == earlier->queue) {
        note_at(d, command->queue->made, "the queue is out of order");
        remark(d, "put the first command's event in the second's wait list, or a barrier between them");
    } else {
        remark(d, "they are on different queues, which do not wait for each other:\n"
                  "put the first command's event in the second's wait list, or finish the first queue");
    }
}

static void on_call(RuleContext *ctx, const Call *call)
{
    const Command *command = model_command(ctx->model);
    if (!command || !command->uses.count)
        return;
    CommandSet unordered = model_pending(ctx->model) & ~commands_before(ctx->model, command);
    for (const Command *earlier; (earlier = commands_take(ctx->model, &unordered));)
        for (uint32_t i = 0; i < command->uses.count; i++)
            for (uint32_t j = 0; j < earlier->uses.count; j++)
                if (conflict(command, &command->uses.items[i], earlier, &earlier->uses.items[j])) {
                    report_conflict(ctx, call, &command->uses.items[i], earlier, &earlier->uses.items[j]);
                    return;
                }
}

const Rule rule_missing_dependency = {
    {"missing-dependency", "ordering", SEVERITY_WARNING,
     "Two commands on the same bytes with nothing to order them", .runs_live = true},
    .on_call = on_call,
};
