// Goes through the records. Each process gets a model of its own, and its calls come in the order in which
// they began.
#include "replay/replay.h"

#include "api/status.h"
#include "kernel/library.h"
#include "model/comparison.h"
#include "model/thread.h"
#include "replay/binaries.h"
#include "replay/calls.h"
#include "replay/command_buffers.h"
#include "replay/facts.h"
#include "replay/faults.h"
#include "replay/hints.h"
#include "replay/profile/profile.h"
#include "replay/sites.h"
#include "replay/times.h"
#include "trace/reader.h"

#include <signal.h>
#include <string.h>

typedef struct {
    const Site *site;
    bool through_bindings;
    bool is_counted; // in the coverage
} Stack;

typedef struct {
    Model *model; // NULL between processes
    Ending ending;
    bool is_cut_short;
    GArray *stacks;
    Handles handles;
    const Site *last_site;
    Crash crash; // in a call
    const Site *crash_site;
    GHashTable *threads; // by number
    uint64_t calls;
} Process;

typedef struct {
    RunSummary *run;
    KernelLibrary *kernels;
    Checker *checker;
    Coverage *coverage;
    Sites sites;
    GHashTable *counted; // the lines of the arguments and launches in the coverage
    CallBuilder builder;
    Buffers buffers;
    Binaries binaries;
    Hints hints;
    Times times;
    Faults faults;
    Profile *profile;
    Export *export;
    Process process;
    bool has_extensions; // see TraceRun
    Diagnostic *failure; // a new one of the latest call that failed, which facts may add to
} Replay;

static void add_gap(Replay *replay, Gaps *gaps, Span span, const char *reason)
{
    Arena *arena = &replay->coverage->arena;
    LIST_PUSH(arena, gaps, (Gap){span, arena_printf(arena, "%s", reason)});
}

static const char *ending_text(Arena *arena, Ending ending)
{
    if (ending.kind == ENDING_EXIT)
        return arena_printf(arena, "exited with status %u", ending.code);
    if (ending.kind != ENDING_SIGNAL)
        return "died";
    const char *name = sigabbrev_np((int)ending.code);
    return name ? arena_printf(arena, "was killed by SIG%s", name)
                : arena_printf(arena, "was killed by signal %u", ending.code);
}

// Other signals come from outside, and say nothing of a kernel in flight.
static bool is_fault(Ending ending)
{
    int code = ending.kind == ENDING_SIGNAL ? (int)ending.code : 0;
    return code == SIGSEGV || code == SIGBUS || code == SIGILL || code == SIGFPE || code == SIGABRT;
}

static void replay_crash(Replay *replay)
{
    const Process *process = &replay->process;
    bool is_interrupted = process->ending.kind == ENDING_SIGNAL && process->ending.code == SIGINT;
    if (process->crash_site && !is_interrupted)
        model_step(process->model, &(Step){STEP_CRASH, process->crash_site, .crash = process->crash});
    else if (process->last_site && is_fault(process->ending) && !process->is_cut_short)
        model_step(process->model, &(Step){STEP_CRASH, process->last_site,
                                           .crash = {ending_text(&replay->run->arena, process->ending)}});
}

static void end_process(Replay *replay, bool is_whole)
{
    Process *process = &replay->process;
    if (!process->model)
        return;
    // A program that gives up on an error is not expected to tidy up.
    bool is_orderly = is_whole && !process->is_cut_short && process->ending.kind == ENDING_EXIT &&
                      process->ending.code == 0;
    if (is_whole || process->crash_site)
        replay_crash(replay);
    if (process->last_site)
        model_step(process->model, &(Step){is_orderly ? STEP_EXIT : STEP_BREAK_OFF, process->last_site});
    profile_end_process(replay->profile);
    buffers_end_process(&replay->buffers);
    hints_end_process(&replay->hints);
    handles_end(&process->handles);
    g_array_unref(process->stacks);
    checker_end_path(replay->checker);
    g_hash_table_unref(process->threads);
    process->model = NULL;
}

static void begin_process(Replay *replay, const TraceProcess *recorded)
{
    end_process(replay, true);
    replay->run->processes++;
    kernel_library_set_folder(replay->kernels, arena_strndup(&replay->run->arena, recorded->directory.text,
                                                             recorded->directory.length));
    Model *model = checker_begin_path(replay->checker, replay->kernels);
    replay->process = (Process){model, recorded->ending, recorded->is_cut_short,
                                g_array_new(FALSE, FALSE, sizeof(Stack)), handles_begin(model)};
    replay->process.threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    replay->process.handles.pointer_size = recorded->pointer_size;
    replay->process.handles.has_unseen_makers = recorded->is_forked;
    profile_begin_process(replay->profile, &replay->process.handles);
    export_process(replay->export, recorded, replay->run->program);
    replay->run->is_truncated |= recorded->is_cut_short || recorded->ending.kind == ENDING_RUNNING;
}

// Another thread may be waiting in a call while the process ends in good order.
static const char *death_in_call(Replay *replay, const Call *call)
{
    Process *process = &replay->process;
    bool is_untimely = process->ending.kind == ENDING_SIGNAL || process->ending.kind == ENDING_UNKNOWN ||
                       process->ending.code != 0;
    if (call->status != STATUS_NO_RETURN || !is_untimely || process->is_cut_short)
        return NULL;
    Arena *arena = &replay->run->arena;
    const char *ending = ending_text(arena, process->ending);
    LIST_PUSH(arena, &replay->run->deaths, (Death){call->site->span, call->function->name, ending});
    // Of several threads' calls, one that only waits is the least likely cause.
    bool waits = call->function->action == ACTION_WAIT || call_bits(call, ROLE_BLOCKING);
    if (!process->crash_site || process->crash.was_waiting || !waits) {
        process->crash = (Crash){ending, call->function, waits};
        process->crash_site = call->site;
    }
    return ending;
}

static void count_site(Replay *replay, Stack *stack, const Call *call)
{
    KernelSite site = comparison_of(call);
    stack->is_counted = true;
    if (!g_hash_table_add(replay->counted,
                          g_strdup_printf("%s:%u:%d", site.call.file, site.call.line, site.is_launch)))
        return;
    // The kernel library does not outlast the replay.
    site.kernel = g_intern_string(site.kernel);
    site.parameter = g_intern_string(site.parameter);
    site.type = g_intern_string(site.type);
    site.reason = g_intern_string(site.reason);
    coverage_add_site(replay->coverage, site);
}

static void note_extension(Replay *replay, const Call *call, const TraceCall *recorded)
{
    const TraceArgument *asked = trace_argument(recorded, ROLE_NAME);
    bool is_used =
        recorded->function->id == API_clUnknownExtension || (recorded->result && !replay->has_extensions);
    if (!asked || !asked->count || !is_used)
        return;
    Handles *handles = &replay->process.handles;
    bool had_commands = handles->has_unseen_commands;
    g_autofree char *name = g_strndup(asked->texts[0].text, asked->texts[0].length);
    handles_note_extension(handles, name);
    if (handles->has_unseen_commands && !had_commands)
        add_gap(replay, &replay->coverage->cut_short, call->site->span,
                arena_printf(
                    &replay->coverage->arena,
                    "calls to %s are not recorded, so the contents and lifetimes of buffers are not checked",
                    name));
}

static bool has_note_at(const Diagnostic *d, Span span)
{
    for (uint32_t i = 0; i < d->notes.count; i++)
        if (span_equal(d->notes.items[i].span, span))
            return true;
    return false;
}

// Says what only the run knows: how the call really ended, and who called the function that made it.
static void complete_findings(Replay *replay, const Call *call)
{
    const GPtrArray *found = checker_new_findings(replay->checker);
    if (call->status != 0)
        replay->failure = found->len ? found->pdata[found->len - 1] : NULL;
    for (guint i = 0; i < found->len; i++) {
        Diagnostic *d = found->pdata[i];
        const Site *caller = span_equal(d->span, call->site->span) ? site_caller_with_line(call->site) : NULL;
        if (caller && !has_note_at(d, caller->span))
            note(d, caller->span, "called from here");
        if (d->severity != SEVERITY_ADVICE && call->status != 0 && call->status != STATUS_NO_RETURN &&
            !diagnostic_mentions(d, status_name(call->status)))
            remark(d, "in this run, the call failed with %s (%d)", status_name(call->status), call->status);
    }
}

// What a later release recorded and this one cannot read counts as an extension that was not seen.
static void skip_call(Replay *replay, Stack *stack, const TraceCall *recorded)
{
    const char *name = recorded->function->name;
    Call call = {.function = recorded->function, .site = stack->site};
    hints_note_call(&replay->hints, &call, (HintSubject){0});
    export_call(replay->export, &call, recorded, (Slot){0});
    if (stack->is_counted)
        return;
    stack->is_counted = true;
    handles_note_extension(&replay->process.handles, name);
    add_gap(replay, &replay->coverage->cut_short, stack->site->span,
            arena_printf(&replay->coverage->arena, "this cllint does not know %s: update it", name));
}

// A run does not record unlocks, so any may have come.
static const Thread *thread_of(Process *process, CallThread recorded)
{
    Thread *thread = g_hash_table_lookup(process->threads, GSIZE_TO_POINTER(recorded.number));
    if (!thread)
        g_hash_table_insert(process->threads, GSIZE_TO_POINTER(recorded.number), thread = g_new(Thread, 1));
    *thread = (Thread){.now = process->calls,
                       .released_at = UINT64_MAX,
                       .acquired_at = process->calls - 1 - MIN(recorded.unordered, process->calls - 1),
                       .is_exiting = recorded.is_exiting};
    return thread;
}

static void replay_call(Replay *replay, const TraceCall *recorded)
{
    Process *process = &replay->process;
    Stack *stack = &g_array_index(process->stacks, Stack, recorded->stack);
    replay->run->calls++;
    process->calls++;
    handles_advance(&process->handles);
    if (!trace_call_is_known(recorded)) {
        skip_call(replay, stack, recorded);
        return;
    }

    TraceCall launch;
    const TraceCall *checked = command_buffer_follow(&process->handles, recorded, &launch);
    Call call; // only the arguments that the function has are set
    call.site = process->last_site = stack->site;
    call.through_bindings = stack->through_bindings;
    call_build(&replay->builder, &process->handles, checked, &call);
    call.thread = thread_of(process, recorded->thread);
    call.death = death_in_call(replay, &call);
    profile_compare(replay->profile, &call, recorded);
    model_step(process->model, &(Step){STEP_CALL, call.site, .call = &call});
    complete_findings(replay, &call);
    faults_note_call(&replay->faults, &call);
    call.function = recorded->function; // a launch that was only recorded has not run

    HintSubject subject =
        call.status == 0 ? buffers_follow(&replay->buffers, &call, recorded) : (HintSubject){0};
    hints_note_call(&replay->hints, &call, subject);
    times_add(&replay->times, replay->run, &call, recorded);
    Slot slot = call.status == 0 ? profile_add(replay->profile, &call, recorded) : (Slot){0};
    export_call(replay->export, &call, recorded, slot);
    if ((call.function->action == ACTION_SET_ARG || call.function->action == ACTION_LAUNCH) &&
        !stack->is_counted)
        count_site(replay, stack, &call);
    if (call.function->action == ACTION_OTHER)
        note_extension(replay, &call, recorded);
    call_bind_results(&process->handles, recorded, &call);
}

static const Site *marked_site(const Replay *replay, CallMark mark)
{
    const GArray *stacks = replay->process.stacks;
    return mark - 1 < stacks->len ? g_array_index(stacks, Stack, mark - 1).site : NULL;
}

static void replay_fault(Replay *replay, const Fault *fault)
{
    const Site *launch = marked_site(replay, fault->launch);
    if (launch && fault->count)
        faults_report(&replay->faults, replay->process.model, fault, launch,
                      marked_site(replay, fault->build), marked_site(replay, fault->object.made));
}

static void replay_record(Replay *replay, const TraceRecord *record)
{
    RunSummary *run = replay->run;
    Stack stack;
    switch (record->kind) {
    case RECORD_RUN:
        run->program = arena_strndup(&run->arena, record->run.command.text, record->run.command.length);
        run->ending = ending_text(&run->arena, record->run.ending);
        *(record->run.ending.kind == ENDING_SIGNAL ? &run->signal : &run->exit_status) =
            record->run.ending.code;
        replay->has_extensions = record->run.has_extensions;
        run->seconds = (double)record->run.nanoseconds / 1e9;
        break;
    case RECORD_PROCESS:
        begin_process(replay, &record->process);
        break;
    case RECORD_STACK:
        stack = (Stack){site_of(&replay->sites, &record->stack), record->stack.through_bindings};
        g_array_append_val(replay->process.stacks, stack);
        break;
    case RECORD_CALL:
        replay_call(replay, &record->call);
        break;
    case RECORD_FACT:
        if (!binaries_apply(&replay->binaries, &replay->process.handles, &record->fact))
            fact_apply(&replay->process.handles, &run->arena, &record->fact);
        fact_explain(replay->failure, &record->fact);
        break;
    case RECORD_MISSED:
        LIST_PUSH(&run->arena, &run->missed,
                  arena_strndup(&run->arena, record->missed.text.text, record->missed.text.length));
        run->has_missed_calls |= record->missed.is_certain;
        break;
    case RECORD_FAULT:
        replay_fault(replay, &record->fault);
        break;
    case RECORD_KERNEL_COVERAGE:
        faults_add_coverage(&replay->faults, &record->coverage, marked_site(replay, record->coverage.launch));
        break;
    case RECORD_RATES:
        profile_add_rates(replay->profile, &record->rates);
        break;
    case RECORD_HINT:
        hints_add(&replay->hints, &replay->buffers, &record->hint);
        break;
    default:
        break;
    }
}

bool replay(FILE *trace, KernelLibrary *kernels, Checker *checker, Coverage *coverage, RunSummary *run,
            ExportFiles *exports, GError **error)
{
    Replay replay = {run,
                     kernels,
                     checker,
                     coverage,
                     sites_begin(&run->arena),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     call_builder_begin(&run->arena),
                     buffers_begin(run),
                     binaries_begin(&run->arena, coverage)};
    hints_begin(&replay.hints, run);
    replay.faults = faults_begin(checker, kernels, run, coverage);
    times_begin(&replay.times);
    replay.profile = profile_new(run);
    replay.export = export_new(exports);

    g_autoptr(TraceReader) reader = trace_reader_new(trace);
    TraceRecord record;
    TraceStatus status;
    while ((status = trace_read(reader, &record, error)) == TRACE_RECORD)
        replay_record(&replay, &record);
    end_process(&replay, status == TRACE_ENDED);
    run->is_truncated |= status == TRACE_TRUNCATED;

    export_free(replay.export);
    profile_free(replay.profile);
    times_end(&replay.times, run);
    hints_end(&replay.hints);
    binaries_end(&replay.binaries);
    faults_end(&replay.faults);
    buffers_end(&replay.buffers);
    call_builder_end(&replay.builder);
    g_hash_table_unref(replay.counted);
    sites_end(&replay.sites);
    return status != TRACE_REFUSED;
}
