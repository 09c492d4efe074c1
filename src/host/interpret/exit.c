// Handlers run in the reverse of the order in which they were set up, and the driver's own are among them.
#include "host/interpret/exit.h"

#include "host/interpret/call.h"
#include "host/interpret/unfollowed.h"
#include "host/memory/lifetime.h"
#include "model/thread.h"

Value run_at_exit(Machine *m, const Invocation *call)
{
    if (!is_main(m->entry) || m->weak.before || passed(call, 0).kind != VALUE_FUNCTION)
        return call_unknown_library(m, call);
    LIST_PUSH(&m->arena, &m->threads.exit_handlers,
              (ExitHandler){passed(call, 0), call->node->span,
                            !m->calls.statuses && !m->unseen.code_ran && !m->unseen.skipped_code_ran});
    return value_of_int(0);
}

void destroy_at_exit(Machine *m, HostBlock *block, bool is_early)
{
    if (ir_element(block->type)->kind == TYPE_RECORD && is_main(m->entry))
        LIST_PUSH(&m->arena, &m->threads.exit_handlers,
                  (ExitHandler){pointer_to(block, block->type), block->var->span, is_early});
}

// We do not know what a map holds, only that something was looked up in it since it was last changed.
static void destroy_mapped(Machine *m, Value map, const IrNode *at)
{
    const IrType *type = map.pointee;
    const HostBlock *data = value_block(peek(map));
    if (!(is_class(type, "std::map") || is_class(type, "std::unordered_map")) || type->argument_count < 2 ||
        !data || !data->contents->cells.count || !type->arguments[1]->destructor)
        return;
    Value element = fresh_value(m, pointer_type(m));
    element.pointee = type->arguments[1];
    call_method(m, element.pointee->destructor, element, at);
}

static void run_handler(Machine *m, Value handler, const IrNode *at)
{
    if (handler.kind == VALUE_FUNCTION) {
        invoke(m, &(Invocation){at, handler.function});
        return;
    }
    destroy_mapped(m, handler, at);
    destroy_static(m, handler.block, at);
}

void exit_in_order(Machine *m, const IrNode *at)
{
    Thread *thread = m->threads.current;
    while (m->threads.exit_handlers.count && is_running(m)) {
        ExitHandler handler = m->threads.exit_handlers.items[--m->threads.exit_handlers.count];
        thread->at_exit = handler.span;
        thread->is_exiting = handler.is_early;
        run_handler(m, handler.target, at);
    }
    emit(m, (Step){STEP_EXIT, site_at(m, at)});
}
