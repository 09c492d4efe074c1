// shared-kernel: two threads use one kernel object, at least one of them to set an argument, with no lock.
#include "model/kernel.h"
#include "query/syntax.h"
#include "rules/history.h"
#include "rules/phrases.h"

#include <string.h>

static void report_shared(RuleContext *ctx, const Call *call, const Object *kernel, const Site *other,
                          const char *what_it_does)
{
    const char *name = kernel->kernel->name ? arena_printf(ctx->arena, "kernel '%s'", kernel->kernel->name)
                                            : object_phrase(ctx, kernel);
    Diagnostic *d = report(ctx, call->site->span, "threads share %s with no lock", name);
    if (d && other)
        add_note(d, (Note){other->span, what_it_does, NOTE_CONDITION});
    note_at(d, call->thread->started, "the thread is started here");
    note_made(ctx, d, kernel);
    remark(d, "a kernel object has one set of arguments, so a launch may get another thread's;\n"
              "make a kernel for each thread, or hold a lock from the first clSetKernelArg to the launch");
}

// A run sees the locks of libc, and so those of C++. Other languages and libraries have their own.
static bool may_hide_locks(RuleContext *ctx, const Site *site)
{
    static const char *const signs[] = {
        "std::atomic", "atomic<", "_Atomic", "__atomic", "atomic_flag", "atomic_load",  "__sync_",    "spin",
        "Spin",        "futex",   "future<", "promise<", "std::latch",  "std::barrier", "_semaphore", "timed",
        "mtx_",        "g_mutex", "G_LOCK",  "QMutex",   "tbb::",       "absl::",       "pragma omp"};
    static const char *const suffixes[] = {".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp"};
    bool is_c = false;
    for (size_t i = 0; site->span.line && i < G_N_ELEMENTS(suffixes); i++)
        is_c |= g_str_has_suffix(site->span.file, suffixes[i]);
    if (!is_c || !source_file(ctx->sources, site->span.file).text)
        return true;
    for (const char *last = NULL; site; last = site->span.file, site = site->caller) {
        if (!site->span.line || site->span.file == last || g_str_has_prefix(site->span.file, "/usr/include/"))
            continue;
        Slice text = source_file(ctx->sources, site->span.file);
        for (size_t i = 0; text.text && i < G_N_ELEMENTS(signs); i++)
            if (memmem(text.text, text.length, signs[i], strlen(signs[i])))
                return true;
    }
    return false;
}

// Whatever the locks, this launch has got an argument that another thread set in place of its own.
static bool check_collision(RuleContext *ctx, const Call *call, const Object *kernel)
{
    for (uint32_t i = 0; i < kernel->kernel->args.count; i++) {
        const KernelArg *arg = &kernel->kernel->args.items[i];
        // A thread that only hands a kernel over sets its arguments nowhere near where the other does.
        if (arg->displaced.thread == call->thread && arg->displaced.site->place == arg->site->place) {
            report_shared(ctx, call, kernel, arg->site,
                          "when another thread sets an argument here, just before this launch");
            return true;
        }
    }
    return false;
}

// Whether the thread has had this handle since it started, and so has not taken it from a pool.
static bool is_fixed(const Thread *thread, const Site *site, const IrNode *node)
{
    while (node &&
           (node->kind == IR_MEMBER || node->kind == IR_DEREF || node->kind == IR_CAST ||
            node->kind == IR_ADDRESS) &&
           !find_node(site->function->body, assigns_to, node))
        node = node->children[0];
    if (!node || node->kind != IR_VAR || node->var->is_thread_local ||
        find_node(site->function->body, assigns_to, node))
        return false;
    while (site->caller && node->var->owner && node->var->owner != site->function &&
           site->caller->node != thread->started->node)
        site = site->caller;
    if (node->var->storage > STORAGE_AUTOMATIC || node->var->owner != site->function)
        return true;
    if (node->var->storage == STORAGE_AUTOMATIC)
        return is_fixed(thread, site, initializer_of(node->var));
    return site->caller && (site->caller->node == thread->started->node ||
                            is_fixed(thread, site->caller, given_by_caller(site, node)));
}

// Two threads run the same code, and their locks guard something else, or end between a set and the launch.
static bool check_gap_in_locks(RuleContext *ctx, const Call *call, const Object *kernel)
{
    const Thread *thread = call->thread;
    PastCall own = kernel->kernel->last_set, rival = kernel->kernel->rival_set;
    if (!thread->started || thread->has_number || own.thread != thread || !rival.thread ||
        rival.thread->parent != thread->parent || rival.site->node != own.site->node || thread->is_ordered ||
        rival.thread->is_ordered || (thread->locks && thread->locked_at < own.time) ||
        is_concurrent(rival, call) || !is_fixed(thread, call->site, call_argument(call, ROLE_KERNEL)->node))
        return false;
    report_shared(ctx, call, kernel, own.site,
                  "when another thread sets an argument here, just before this launch");
    return true;
}

static bool is_in_team(const Thread *thread)
{
    return thread && (thread->is_team || is_in_team(thread->parent));
}

static void on_call(RuleContext *ctx, const Call *call)
{
    bool sets = call->function->action == ACTION_SET_ARG;
    const Object *kernel =
        sets || call->function->action == ACTION_LAUNCH ? call_handle(call, ROLE_KERNEL) : NULL;
    const Thread *thread = call->thread;
    if (!kernel || !thread ||
        (!sets && (check_collision(ctx, call, kernel) || check_gap_in_locks(ctx, call, kernel))))
        return;
    // A kernel that we know nothing of may have been chosen by the thread's number.
    const Kernel *state = kernel->kernel;
    if ((state->is_per_thread && is_in_team(thread)) || (kernel->is_foreign && thread->has_number))
        return;
    bool meets_set = is_concurrent(state->last_set, call);
    if (sets && thread->is_team && !thread->locks)
        report_shared(ctx, call, kernel, NULL, NULL);
    else if ((meets_set || (sets && is_concurrent(state->last_launch, call))) &&
             !(call->is_live && may_hide_locks(ctx, call->site)))
        report_shared(ctx, call, kernel, meets_set ? state->last_set.site : state->last_launch.site,
                      meets_set ? "when another thread sets an argument here"
                                : "when another thread launches it here");
}

const Rule rule_shared_kernel = {
    {"shared-kernel", "ordering", SEVERITY_WARNING, "Threads share one kernel object with no lock",
     .runs_live = true},
    .on_call = on_call,
};
