// A thread runs to its end as soon as it is started, which is one of the schedules that can really happen.
// One that has to wait for another is left at that point, and counts as code that was not followed.
#include "host/library/threads.h"

#include "host/interpret/call.h"
#include "host/interpret/closure.h"
#include "host/interpret/unfollowed.h"
#include "host/library/std_functions.h"
#include "host/memory/escape.h"
#include "host/memory/lifetime.h"
#include "host/memory/memory.h"
#include "query/words.h"

enum { LAUNCH_DEFERRED = 2 }; // std::launch::deferred

const Thread *calling_thread(Machine *m)
{
    Threads *threads = &m->threads;
    // The members of a team may part ways by their numbers.
    if (threads->current->has_number && threads->forks_at_number != m->symbols.forks)
        threads->current->is_team = false;
    threads->current->now = ++threads->clock;
    return threads->current;
}

static void synchronize(Machine *m)
{
    m->threads.current->acquired_at = m->threads.current->released_at = m->threads.clock;
    m->threads.current->is_ordered = true;
}

static void lock(Machine *m)
{
    if (!m->threads.current->locks)
        m->threads.current->locked_at = m->threads.clock;
    m->threads.current->acquired_at = m->threads.clock;
    m->threads.current->locks++;
}

static void unlock(Machine *m)
{
    m->threads.current->released_at = m->threads.clock;
    m->threads.current->locks -= m->threads.current->locks > 0;
}

// We do not tell threads apart by their handles, so to join one is to join all.
static void join_children(Machine *m)
{
    for (uint32_t i = 0; i < m->threads.all.count; i++)
        for (const Thread *above = m->threads.all.items[i]->parent; above; above = above->parent)
            if (above == m->threads.current) {
                m->threads.all.items[i]->released_at = m->threads.clock;
                m->threads.all.items[i]->is_ordered = true;
            }
    m->threads.current->acquired_at = m->threads.clock;
}

// Returns the thread that starts it.
static Thread *enter_thread(Machine *m, const IrNode *at)
{
    Thread *parent = m->threads.current, *thread = ARENA_NEW(&m->arena, Thread);
    *thread = (Thread){parent, site_at(m, at), m->threads.clock, .acquired_at = parent->acquired_at,
                       .has_number = parent->has_number};
    LIST_PUSH(&m->arena, &m->threads.all, thread);
    m->threads.current = thread;
    model_share_user_events(m->model);
    return parent;
}

static void leave_if_started(Machine *m)
{
    if (m->threads.depth && is_running(m))
        m->control.flow = FLOW_STOP;
}

void wait_for_others(Machine *m, const IrNode *at)
{
    if (!m->threads.has_started && !m->weak.before)
        emit(m, (Step){STEP_HOST_WAIT, site_at(m, at)});
    synchronize(m);
    leave_if_started(m);
}

static bool can_follow(const Machine *m, const Invocation *call, uint32_t first, Value target)
{
    return can_call(call, first, target) && function_flags(m, target.function) & EFFECT_OPENCL &&
           !m->weak.before && !has_failed(m) && !m->threads.current->locks && !is_late(m);
}

Value start_thread(Machine *m, const Invocation *call, uint32_t first)
{
    Value target = argument(m, call, first);
    bool has_finished = false;
    m->threads.has_started = true;
    if (can_follow(m, call, first, target)) {
        Frame *frame = m->frame;
        const IrNode *loop = frame->loop;
        Scope scope = open_scope(m);
        Thread *parent = enter_thread(m, call->node);
        frame->loop = NULL; // what each thread does once is not repeated
        m->threads.depth++;
        invalidate(m, call_function(m, call, first, target), MAY_KEEP);
        m->threads.depth--;
        frame->loop = loop;
        m->threads.current = parent;
        has_finished = is_running(m);
        if (!has_finished && m->budget.steps_left > 0) {
            m->control.flow = FLOW_NEXT;
            abandon_scope(m, scope);
        }
    }
    m->threads.some_go_on |= !has_finished;
    if (!has_finished)
        return call_unknown_library(m, call);
    return fresh_result(m, call);
}

bool is_thread_class(const IrType *type)
{
    return is_class(type, "std::thread") || is_class(type, "std::jthread");
}

static Value run_create(Machine *m, const Invocation *call)
{
    if (call->count < 2)
        return call_unknown_library(m, call);
    invalidate(m, passed(call, 0), MAY_CHANGE);
    start_thread(m, call, call->count - 2);
    return value_of_int(0);
}

static Value run_construct(Machine *m, const Invocation *call)
{
    if (call->count < 2 || is_thread_class(argument_type(call, 1)))
        return call_unknown_library(m, call);
    return start_thread(m, call, 1);
}

// A future that nobody keeps waits at once.
static Value run_async(Machine *m, const Invocation *call)
{
    bool has_policy = argument_type(call, 0)->kind == TYPE_INT;
    if (call->count <= has_policy || (has_policy && number_is(number_argument(m, call, 0), LAUNCH_DEFERRED)))
        return call_unknown_library(m, call);
    Value future = start_thread(m, call, has_policy);
    if (m->frame->statement == call->node)
        join_children(m);
    return future;
}

static Value run_reference(Machine *m, const Invocation *call)
{
    Value wrapper = temporary(m, call->node->type);
    store(m, wrapper, pointer_type(m), passed(call, 0), NULL);
    return load(m, wrapper, call->node->type, NULL);
}

static Value run_join(Machine *m, const Invocation *call)
{
    join_children(m);
    if (m->threads.some_go_on || !m->threads.has_started)
        return call_back(m, call);
    return call_unknown_library(m, call);
}

static Value run_future(Machine *m, const Invocation *call)
{
    wait_for_others(m, call->node);
    return run_join(m, call);
}

static Value run_lock(Machine *m, const Invocation *call)
{
    (strstr(call->name, "unlock") || strstr(call->name, "unset") ? unlock : lock)(m);
    return fresh_result(m, call);
}

static bool is_guard_class(const IrType *type)
{
    return is_class(type, "std::lock_guard") || is_class(type, "std::unique_lock") ||
           is_class(type, "std::scoped_lock");
}

void end_library_object(Machine *m, const IrType *type)
{
    if (!m->threads.has_started && !m->threads.current->locks)
        return;
    const IrType *held = type->argument_count ? type->arguments[0] : type;
    if (is_guard_class(type))
        unlock(m);
    else if (is_class(held, "std::jthread") || is_class(type, "std::future") || is_class(held, "std::future"))
        join_children(m);
    else if (mentions_word(type->name, WORDS_SYNCHRONIZATION))
        synchronize(m);
}

static Value run_wait(Machine *m, const Invocation *call)
{
    wait_for_others(m, call->node);
    return call_unknown_library(m, call);
}

void note_synchronization(Machine *m, const Invocation *call)
{
    if (!m->threads.has_started || !call->callee || !mentions_word(call->callee->name, WORDS_SYNCHRONIZATION))
        return;
    // A counter that hands out jobs makes no thread wait.
    if (m->frame->loop &&
        (strstr(call->callee->name, "fetch_add") || g_str_has_suffix(call->callee->name, "++")))
        return;
    synchronize(m);
    m->threads.current->is_team = false;
    leave_if_started(m);
}

static Value run_thread_number(Machine *m, const Invocation *call)
{
    m->threads.current->has_number = true;
    m->threads.forks_at_number = m->symbols.forks;
    return fresh_result(m, call);
}

// A team's code is run once, and each pass of a loop that it shares out is a thread of its own.
void execute_directive(Machine *m, const IrNode *node, void (*run)(Machine *m, const IrNode *node))
{
    if (node->directive == DIRECTIVE_EXCLUSIVE) {
        lock(m);
        run(m, node);
        unlock(m);
        return;
    }
    m->threads.has_started = true;
    if (node->directive == DIRECTIVE_SHARES_OUT) {
        run(m, node);
        join_children(m);
        return;
    }
    Thread *parent = enter_thread(m, node);
    m->threads.current->is_team = node->directive == DIRECTIVE_TEAM;
    run(m, node);
    m->threads.current = parent;
    if (node->directive == DIRECTIVE_TEAM)
        join_children(m);
}

const BuiltinRow thread_builtins[] = {
    {"pthread_create thrd_create", run_create},
    {"std::thread::thread std::jthread::jthread", run_construct},
    {"std::async", run_async},
    {"std::ref std::cref", run_reference},
    {"pthread_join thrd_join std::thread::join std::jthread::join", run_join},
    {"std::future::get std::__basic_future::wait", run_future},
    {"pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock pthread_spin_lock pthread_spin_unlock "
     "pthread_rwlock_wrlock pthread_rwlock_unlock mtx_lock mtx_unlock omp_set_lock omp_unset_lock "
     "std::mutex::lock std::mutex::unlock std::recursive_mutex::lock std::recursive_mutex::unlock "
     "std::lock_guard::lock_guard std::scoped_lock::scoped_lock std::unique_lock::unique_lock "
     "std::unique_lock::lock std::unique_lock::unlock",
     run_lock},
    {"pthread_cond_wait cnd_wait sem_wait std::condition_variable::wait std::counting_semaphore::acquire "
     "std::latch::wait",
     run_wait},
    {"omp_get_thread_num", run_thread_number},
    {0},
};
