// The model's order of commands, against a plain graph of the same random calls, and its memory in a long
// run.
#include "model/command.h"

#include <CL/cl.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { QUEUES = 3, OUT_OF_ORDER_QUEUE = 2, COMMANDS = 60, SEEDS = 200 };

typedef struct {
    Model *model;
    Object *context, *queues[QUEUES], *events[COMMANDS];
    Site sites[COMMANDS + 1]; // a command's place is its number; the last is for all other calls

    int count, queue_of[COMMANDS];
    bool is_barrier[COMMANDS], is_complete[COMMANDS], precedes[COMMANDS][COMMANDS];
} Run;

static Call new_call(Run *run, ApiId id, int site)
{
    Call call = {&api_functions[id], &run->sites[site], .is_live = true};
    for (int i = 0; i < API_MAX_PARAMS; i++)
        call.arguments[i].value = value_of_int(0);
    return call;
}

static Argument *argument(Call *call, ApiRole role)
{
    return &call->arguments[api_param_index(call->function, role)];
}

static Object *perform(Run *run, Call *call)
{
    model_step(run->model, &(Step){STEP_CALL, call->site, .call = call});
    return value_object(call->result);
}

static void call_on(Run *run, ApiId id, Object *object)
{
    Call call = new_call(run, id, COMMANDS);
    call.arguments[0].value = value_of_object(object);
    perform(run, &call);
}

static void set_wait_list(Call *call, Value *event)
{
    argument(call, ROLE_WAIT_COUNT)->value = value_of_int(1);
    *argument(call, ROLE_WAIT_LIST) = (Argument){value_of_int(0x1000), .item_count = 1, .items = event};
}

static void start(Run *run, Observer observer)
{
    run->model = model_new(NULL, observer);
    for (int i = 0; i <= COMMANDS; i++)
        run->sites[i].place = i;
    Call call = new_call(run, API_clCreateContextFromType, COMMANDS);
    run->context = perform(run, &call);
    for (int i = 0; i < QUEUES; i++) {
        call = new_call(run, API_clCreateCommandQueue, COMMANDS);
        argument(&call, ROLE_CONTEXT)->value = value_of_object(run->context);
        if (i == OUT_OF_ORDER_QUEUE)
            argument(&call, ROLE_QUEUE_FLAGS)->value = value_of_int(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        run->queues[i] = perform(run, &call);
    }
}

static void add_edge(Run *run, int from, int to)
{
    run->precedes[from][to] = true;
    for (int i = 0; i < from; i++)
        run->precedes[i][to] |= run->precedes[i][from];
}

static void complete(Run *run, int command)
{
    for (int i = 0; i <= command; i++)
        run->is_complete[i] |= i == command || run->precedes[i][command];
}

static void enqueue(Run *run, GRand *random)
{
    int self = run->count++, queue = run->queue_of[self] = g_rand_int_range(random, 0, QUEUES);
    run->is_barrier[self] = g_rand_int_range(random, 0, 8) == 0;
    Call call =
        new_call(run, run->is_barrier[self] ? API_clEnqueueBarrierWithWaitList : API_clEnqueueTask, self);
    Value awaited, event = {0};
    bool has_list = self > 0 && g_rand_boolean(random);
    if (has_list) {
        int other = g_rand_int_range(random, 0, self);
        awaited = value_of_object(run->events[other]);
        set_wait_list(&call, &awaited);
        add_edge(run, other, self);
    }
    for (int i = 0; i < self; i++)
        if (run->queue_of[i] == queue &&
            (queue != OUT_OF_ORDER_QUEUE || run->is_barrier[i] || (run->is_barrier[self] && !has_list)))
            add_edge(run, i, self);
    argument(&call, ROLE_QUEUE)->value = value_of_object(run->queues[queue]);
    *argument(&call, ROLE_EVENT_OUT) = (Argument){.item_count = 1, .items = &event};
    perform(run, &call);
    run->events[self] = event.object;
}

static void wait_for_something(Run *run, GRand *random)
{
    int command = g_rand_int_range(random, 0, run->count);
    if (g_rand_boolean(random)) {
        Call call = new_call(run, API_clWaitForEvents, COMMANDS);
        set_wait_list(&call, (Value[]){value_of_object(run->events[command])});
        perform(run, &call);
        complete(run, command);
        return;
    }
    call_on(run, API_clFinish, run->queues[run->queue_of[command]]);
    for (int i = 0; i < run->count; i++)
        if (run->queue_of[i] == run->queue_of[command])
            complete(run, i);
}

static uint64_t places_of(const Model *model, CommandSet set)
{
    uint64_t places = 0;
    for (const Command *command; (command = commands_take(model, &set));)
        places |= (uint64_t)1 << command->site->place;
    return places;
}

static void compare_with_graph(void *data, const Model *model, const Step *step)
{
    (void)model;
    const Run *run = data;
    const Command *command = model_command(run->model);
    if (!command)
        return;
    uint64_t pending = 0, before = 0, self = step->site->place;
    for (uint64_t i = 0; i < self; i++) {
        pending |= (uint64_t)!run->is_complete[i] << i;
        before |= (uint64_t)run->precedes[i][self] << i;
    }
    assert_int_equal(places_of(run->model, model_pending(run->model)), pending);
    assert_int_equal(places_of(run->model, commands_before(run->model, command)), before & pending);
}

static void orders_commands_as_a_graph_does(void **state)
{
    (void)state;
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree Run *run = g_new0(Run, 1);
        start(run, (Observer){compare_with_graph, run});
        while (run->count < COMMANDS) {
            enqueue(run, random);
            if (g_rand_int_range(random, 0, 10) == 0)
                wait_for_something(run, random);
        }
        model_free(run->model);
    }
}

static void keeps_few_objects_in_a_run_that_never_waits(void **state)
{
    (void)state;
    g_autofree Run *run = g_new0(Run, 1);
    start(run, (Observer){0});
    for (int pass = 0; pass < 100 * COMMAND_SLOTS; pass++) {
        Call call = new_call(run, API_clCreateBuffer, COMMANDS);
        argument(&call, ROLE_CONTEXT)->value = value_of_object(run->context);
        Object *buffer = perform(run, &call);
        Value event = {0};
        call = new_call(run, API_clEnqueueFillBuffer, 0);
        argument(&call, ROLE_QUEUE)->value = value_of_object(run->queues[0]);
        argument(&call, ROLE_DST_MEM)->value = value_of_object(buffer);
        *argument(&call, ROLE_EVENT_OUT) = (Argument){.item_count = 1, .items = &event};
        perform(run, &call);
        call_on(run, API_clReleaseEvent, event.object);
        call_on(run, API_clReleaseMemObject, buffer);
        model_forget(event.object);
        model_forget(buffer);
    }
    assert_int_equal(g_list_length((GList *)model_objects(run->model)), 1 + QUEUES + 2 * COMMAND_SLOTS);
    call_on(run, API_clFinish, run->queues[0]);
    assert_int_equal(g_list_length((GList *)model_objects(run->model)), 1 + QUEUES);
    model_free(run->model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orders_commands_as_a_graph_does),
        cmocka_unit_test(keeps_few_objects_in_a_run_that_never_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
