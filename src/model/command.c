// The order of commands. Where it is in doubt, more is taken to be ordered and complete.
#include "model/command.h"

#include "model/queue.h"
#include "model/state.h"

#include <CL/cl.h>

static unsigned first_slot(CommandSet set)
{
    return __builtin_ctzll(set);
}

const Command *model_command(const Model *model)
{
    return model->commands.present;
}

CommandSet model_pending(const Model *model)
{
    return model->commands.pending;
}

CommandSet commands_before(const Model *model, const Command *command)
{
    return model->commands.before[first_slot(command->self)] & model->commands.pending;
}

CommandSet model_awaited(const Model *model)
{
    return model->commands.awaited;
}

CommandSet model_unflushed(const Model *model)
{
    return model->commands.unflushed & ~model->commands.flushing;
}

CommandSet model_user_events(const Model *model)
{
    return model->commands.user_events;
}

bool command_is_held(const Model *model, const Command *command)
{
    return commands_before(model, command) & model_user_events(model);
}

const Command *commands_take(const Model *model, CommandSet *set)
{
    if (!*set)
        return NULL;
    CommandSet latest = *set & (((CommandSet)1 << model->commands.next) - 1);
    const Command *command =
        &model->commands.slots[COMMAND_SLOTS - 1 - __builtin_clzll(latest ? latest : *set)];
    *set &= ~command->self;
    return command;
}

// Whether the two handles may be one, where NULL is any handle.
static bool may_be_same(const Object *a, const Object *b)
{
    return a == b || !a || !b || (a->is_foreign && !object_is_private(b)) ||
           (b->is_foreign && !object_is_private(a));
}

static CommandSet commands_of_queue(const Commands *commands, const Object *queue)
{
    if (queue && object_is_private(queue))
        return queue->queue->pending | commands->unplaced;
    CommandSet found = 0;
    for (CommandSet set = commands->pending & ~commands->user_events; set; set &= set - 1) {
        const Command *command = &commands->slots[first_slot(set)];
        found |= may_be_same(command->queue, queue) ? command->self : 0;
    }
    return found;
}

static CommandSet commands_of_event(const Commands *commands, const Object *event)
{
    if (event && !event->is_foreign)
        return event->event->command;
    CommandSet found = 0;
    for (CommandSet set = commands->pending; set; set &= set - 1) {
        const Command *command = &commands->slots[first_slot(set)];
        found |= command->event && may_be_same(command->event, event) ? command->self : 0;
    }
    return found;
}

// The commands that the call's wait list may name. Those that it certainly names go to `certain`.
static CommandSet commands_of_list(const Commands *commands, const Call *call, CommandSet *certain)
{
    const Argument *list = call_argument(call, ROLE_WAIT_LIST);
    if (!list || value_is_null(list->value))
        return 0;
    // A count that is wrong has its own rule, and should not look like a missing wait as well.
    Number count = call_number(call, ROLE_WAIT_COUNT);
    bool is_whole = number_is(count, list->item_count) && (list->item_count || call->through_bindings);
    CommandSet found = is_whole ? 0 : commands_of_event(commands, NULL);
    for (uint32_t i = 0; i < list->item_count; i++) {
        const Object *event = value_object_of(list->items[i], HANDLE_EVENT);
        found |= commands_of_event(commands, event);
        *certain |= event && is_whole ? event->event->command : 0;
    }
    return found;
}

static CommandSet with_earlier(const Commands *commands, const CommandSet *earlier, CommandSet set)
{
    CommandSet all = set;
    for (; set; set &= set - 1)
        all |= earlier[first_slot(set)];
    return all & commands->pending;
}

static void let_go(Command *command)
{
    for (uint32_t i = 0; i < command->uses.count; i++)
        object_unpin(command->uses.items[i].object);
    command->uses.count = command->host_uses.count = 0;
}

static void complete(Commands *commands, CommandSet set)
{
    set &= commands->pending;
    commands->pending &= ~set;
    commands->unplaced &= ~set;
    commands->unflushed &= ~set;
    commands->barriers &= ~set;
    commands->user_events &= ~set;
    for (; set; set &= set - 1) {
        Command *command = &commands->slots[first_slot(set)];
        if (command->queue)
            command->queue->queue->pending &= ~command->self;
        if (command->event)
            command->event->event->command = 0;
        object_unpin(command->event);
        object_unpin(command->queue);
        let_go(command);
    }
}

static void complete_with_earlier(Commands *commands, CommandSet set)
{
    complete(commands, with_earlier(commands, commands->before, set));
}

static Command *take_slot(Commands *commands, const Call *call)
{
    Command *command = &commands->slots[commands->next];
    CommandSet self = (CommandSet)1 << commands->next;
    complete(commands, self);
    for (int slot = 0; slot < COMMAND_SLOTS; slot++) {
        commands->before[slot] &= ~self;
        commands->needs[slot] &= ~self;
    }
    commands->before[commands->next] = commands->needs[commands->next] = 0;
    const Argument *blocking = call_argument(call, ROLE_BLOCKING);
    *command = (Command){call->site,
                         call->function,
                         call_handle(call, ROLE_QUEUE),
                         .self = self,
                         .uses = command->uses,
                         .host_uses = command->host_uses,
                         .blocking_node = blocking ? blocking->node : NULL};
    return command;
}

static bool is_barrier(ApiId id)
{
    return id == API_clEnqueueBarrier || id == API_clEnqueueBarrierWithWaitList ||
           id == API_clEnqueueWaitForEvents;
}

static bool follows_whole_queue(const Call *call, const Object *queue)
{
    ApiId id = call->function->id;
    bool is_fence = is_barrier(id) || id == API_clEnqueueMarker || id == API_clEnqueueMarkerWithWaitList;
    return !queue || !(queue->queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ||
           (is_fence && !call_bits(call, ROLE_WAIT_COUNT));
}

static void place_in_order(Commands *commands, Command *command, const Call *call)
{
    CommandSet in_queue = commands_of_queue(commands, command->queue);
    if (!follows_whole_queue(call, command->queue))
        in_queue &= commands->barriers;
    CommandSet in_list = commands_of_list(commands, call, &command->listed);
    commands->before[commands->next] = with_earlier(commands, commands->before, in_queue | in_list);

    bool is_order_known = command->queue && command->queue->queue->has_properties;
    CommandSet needed = command->listed | (is_order_known ? in_queue & command->queue->queue->pending : 0);
    commands->needs[commands->next] = with_earlier(commands, commands->needs, needed);
}

static bool may_block(const Call *call)
{
    const Argument *blocking = call_argument(call, ROLE_BLOCKING);
    return blocking && !value_is_null(blocking->value);
}

static CommandSet queues_of(const Commands *commands, CommandSet set)
{
    CommandSet all = 0;
    for (set &= ~commands->user_events; set; set &= (set - 1) & ~all)
        all |= commands_of_queue(commands, commands->slots[first_slot(set)].queue);
    return all;
}

void commands_prepare(Model *model, const Call *call)
{
    Commands *commands = &model->commands;
    const Object *queue = call_handle(call, ROLE_QUEUE);
    CommandSet certain = 0;
    if (api_enqueues(call->function)) {
        commands->present = take_slot(commands, call);
        place_in_order(commands, commands->present, call);
        command_find_uses(model, call);
        if (may_block(call))
            commands->flushing = commands_of_queue(commands, queue);
        if (call_bits(call, ROLE_BLOCKING))
            commands->awaited = commands->needs[commands->next];
    } else if (call->function->id == API_clWaitForEvents) {
        commands->ending = commands_of_list(commands, call, &certain);
        commands->flushing = queues_of(commands, commands->ending);
    } else if (call->function->id == API_clFinish) {
        commands->ending = commands->flushing = commands_of_queue(commands, queue);
        certain = queue ? queue->queue->pending : 0;
    } else if (call->function->id == API_clFlush || call->function->id == API_clReleaseCommandQueue) {
        commands->flushing = commands_of_queue(commands, queue);
    }
    commands->awaited |= with_earlier(commands, commands->needs, certain);
}

static void admit(Commands *commands, Command *command, Object *event)
{
    commands->pending |= command->self;
    commands->next = (commands->next + 1) % COMMAND_SLOTS;
    command->event = object_pin(event);
    if (event)
        event->event->command = command->self;
}

static void enqueue(Model *model, const Call *call)
{
    Commands *commands = &model->commands;
    Command *command = commands->present;
    commands->present = NULL;
    admit(commands, command, value_object(argument_item(call_argument(call, ROLE_EVENT_OUT), 0)));
    if (object_pin(command->queue))
        command->queue->queue->pending |= command->self;
    else
        commands->unplaced |= command->self;
    commands->unflushed |= command->self;
    commands->barriers |= is_barrier(call->function->id) ? command->self : 0;
    commands->ending = may_block(call) ? command->self : 0;
}

// Asking for the status is taken for polling, except where a run shows that the answer was "not yet".
static bool sees_completion(const Call *call)
{
    int64_t status;
    return call_bits(call, ROLE_INFO_NAME) == CL_EVENT_COMMAND_EXECUTION_STATUS &&
           !(call->is_live &&
             value_constant(argument_item(call_argument(call, ROLE_INFO_VALUE), 0), &status) &&
             status > CL_COMPLETE);
}

// Any call that flushes or waits may well let the command run.
static void follow_callbacks(Model *model, const Call *call)
{
    const Object *event = call->function->id == API_clSetEventCallback ? call_handle(call, ROLE_EVENT) : NULL;
    if (event && event->event->queue && event->event->command & model->commands.unflushed)
        model->held_callback = (HeldCallback){call->site, event->event->queue};
    else if (call->function->action == ACTION_WAIT || may_block(call) || call->function->id == API_clFlush ||
             call->function->id == API_clReleaseCommandQueue)
        model->held_callback = (HeldCallback){0};
}

HeldCallback model_held_callback(const Model *model)
{
    return model->held_callback;
}

void commands_apply(Model *model, const Call *call)
{
    Commands *commands = &model->commands;
    ApiId id = call->function->id;
    if (!call->is_live)
        follow_callbacks(model, call);
    if (commands->present) {
        enqueue(model, call);
    } else if (id == API_clCreateUserEvent) {
        Command *command = take_slot(commands, call);
        admit(commands, command, call->result.object);
        commands->user_events |= command->self;
    } else if (id == API_clSetUserEventStatus) {
        complete(commands,
                 commands_of_event(commands, call_handle(call, ROLE_EVENT)) & commands->user_events);
    } else if (id == API_clSetEventCallback || (id == API_clGetEventInfo && sees_completion(call))) {
        commands->ending = commands_of_event(commands, call_handle(call, ROLE_EVENT));
    }
    commands->unflushed &= ~commands->flushing;
    complete_with_earlier(commands, commands->ending);
}

void commands_end_call(Commands *commands)
{
    if (commands->present)
        let_go(commands->present);
    commands->present = NULL;
    commands->awaited = commands->ending = commands->flushing = 0;
}

void commands_after_unseen_code(Commands *commands, bool reaches_all)
{
    CommandSet reachable = reaches_all ? commands->pending : 0;
    for (CommandSet set = commands->pending; set; set &= set - 1) {
        const Command *command = &commands->slots[first_slot(set)];
        bool by_queue =
            command->queue ? !object_is_private(command->queue) : !(command->self & commands->user_events);
        reachable |= by_queue || (command->event && command->event->has_escaped) ? command->self : 0;
    }
    commands->unflushed &= ~queues_of(commands, reachable);
    complete_with_earlier(commands, reachable);
}
