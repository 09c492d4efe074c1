// Runs trials through a worker, judges what comes back, and replaces a worker that died or hung.
#include "cldiag/matmul/run/runner.h"

#include "api/status.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LEAST_CAPACITY = 1 << 26, SECOND_CHANCE = 8, MAX_INSPECTED_SIDE = 160, TIMEOUT_AFTER_FAILURE = 8 };

// In seconds: what a trial costs beside the kernel, and the least time after which a launch has hung.
static const double TRIAL_COST = 3e-4, ELEMENT_COST = 2e-8, RESTART_COST = 0.1;
static const double CPU_ALLOWANCE = 0.2, OTHER_ALLOWANCE = 1;

// The processor seconds that Oclgrind or the sanitizer gets for one shape.
static const double PARTIAL_RUN_SECONDS = 0.2, INSPECTION_SECONDS = 8;

static const double SLOWEST_PRODUCT = 1e-8; // seconds, assumed until a kernel shows itself slower
static const double SLOWDOWN = 10;          // how far a launch may exceed its prediction

static const char NO_MEMORY[] = "the host has too little memory for matrices of this size";

// Gives NULL, or a new string that says how the worker had ended.
static char *stop_worker(Runner *runner, ChildEnd *end)
{
    char *why = NULL;
    if (runner->warming == WARM_RUNNING)
        runner->warming = WARM_NO;
    if (runner->worker)
        *end = child_stop(g_steal_pointer(&runner->worker), &why);
    return why;
}

// A driver that runs out of memory seldom says so. Takes the string, and gives a new one.
static char *mention_memory_limit(char *why)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return why;
    char *text = g_strdup_printf("%s, likely from too little memory: the limit is %lu MiB", why,
                                 (unsigned long)(limit.rlim_cur >> 20));
    g_free(why);
    return text;
}

static void discard_worker(Runner *runner)
{
    g_free(stop_worker(runner, &(ChildEnd){0}));
}

static void unmap_mailbox(Runner *runner)
{
    discard_worker(runner);
    if (runner->setup.mailbox)
        munmap(runner->setup.mailbox, sizeof(Mailbox) + runner->capacity);
    runner->setup.mailbox = NULL;
    runner->capacity = 0;
}

// Makes sure of a worker with room for a staging area of this size. Where it cannot, *why is a new string.
static Mailbox *provide_worker(Runner *runner, size_t size, char **why)
{
    if (size > runner->capacity) {
        unmap_mailbox(runner);
        size = round_up(size, LEAST_CAPACITY);
        void *memory =
            mmap(NULL, sizeof(Mailbox) + size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED) {
            *why = g_strdup(NO_MEMORY);
            return NULL;
        }
        runner->setup.mailbox = memory;
        runner->capacity = size;
    }
    if (runner->worker)
        return runner->setup.mailbox;
    runner->spent += RESTART_COST;
    runner->job = (Job){worker_run, NULL, &runner->setup, runner->timeout};
    runner->worker = child_start(&runner->job);
    if (child_resume(runner->worker))
        return runner->setup.mailbox;
    ChildEnd end = CHILD_FAILED;
    *why = stop_worker(runner, &end);
    if (end == CHILD_CRASHED || runner->setup.signature) // it has built the kernel before
        *why = mention_memory_limit(*why);
    return NULL;
}

static GStrv choose_environment(const Runner *runner)
{
    if (device_is_simulator(&runner->device)) {
        OclgrindChecks level = runner->cut_short                  ? CHECKS_BOUNDS
                               : runner->spec.skips_uninitialized ? CHECKS_RACES
                                                                  : CHECKS_ALL;
        return oclgrind_environment(&runner->device, runner->log,
                                    runner->purpose == PURPOSE_OCLGRIND ? level : CHECKS_NONE,
                                    runner->is_unoptimized);
    }
    // PoCL compiles anew for each local size, unless it is told to make one version for all.
    Dispatch outline = launch_example(&runner->spec.launch);
    bool varies = runner->purpose != PURPOSE_TIME && (!outline.local.count || outline.dims_in_local);
    return varies ? g_strdupv((char *[]){"POCL_WORK_GROUP_SPECIALIZATION=0", NULL}) : NULL;
}

Runner *runner_open(const Device *device, const KernelSpec *spec, const KernelSignature *known,
                    Purpose purpose, int timeout, char **why)
{
    g_autoptr(Runner) runner = g_new(Runner, 1);
    *runner = (Runner){*device, *spec, purpose, .timeout = timeout,
                       .patience = purpose == PURPOSE_SANITIZE ? SECOND_CHANCE : 1};
    runner->log = memfd_create("oclgrind-log", MFD_CLOEXEC);
    runner->setup =
        (WorkerSetup){&runner->device, &runner->spec, choose_environment(runner),
                      device_is_simulator(device) || purpose != PURPOSE_CHECK, .signature = known};
    if (purpose == PURPOSE_SANITIZE && !sanitizer_service_start(&runner->service)) {
        *why = g_strdup("its service did not start");
        return NULL;
    }
    runner->setup.sanitizer_folder = runner->service.folder;
    const Mailbox *mailbox = provide_worker(runner, 1, why);
    if (!mailbox)
        return NULL;
    runner->setup.silent = true; // the compiler has had its say
    runner->signature = known ? *known : mailbox->signature;
    runner->setup.signature = &runner->signature;
    runner->from_binary = mailbox->from_binary;
    return g_steal_pointer(&runner);
}

void runner_close(Runner *runner)
{
    unmap_mailbox(runner);
    sanitizer_service_stop(&runner->service);
    problem_clear(&runner->problem);
    g_strfreev(runner->setup.environment);
    close(runner->log);
    g_free(runner);
}

void runner_restart(Runner *runner)
{
    discard_worker(runner);
    g_strfreev(runner->setup.environment);
    runner->setup.environment = choose_environment(runner);
}

void runner_skip_uninitialized(Runner *runner)
{
    runner->spec.skips_uninitialized = true;
    runner->is_unoptimized = false;
    runner->largest_work = 0;
    runner_restart(runner);
}

// A tiled kernel does the work of whole tiles.
static double padded_work(Shape shape)
{
    return shape_work(SHAPE(shape.m + 15, shape.k + 15, shape.n + 15));
}

bool runner_cuts_short(const Runner *runner, Shape shape)
{
    bool is_long = false;
    for (Dim dim = 0; dim < DIM_COUNT; dim++)
        is_long |= shape.size[dim] > MAX(MAX_INSPECTED_SIDE, 2 * runner->spec.multiple.size[dim]);
    return is_long && runner->purpose == PURPOSE_OCLGRIND;
}

static bool is_inspector(const Runner *runner)
{
    return runner->purpose == PURPOSE_OCLGRIND || runner->purpose == PURPOSE_SANITIZE;
}

// Gives the processor seconds that the shape may take, or 0 where the worker can watch the kernel itself.
static double prepare_inspection(Runner *runner, Shape shape)
{
    if (runner->cut_short != runner_cuts_short(runner, shape)) {
        runner->cut_short = !runner->cut_short;
        runner_restart(runner);
    }
    return runner->cut_short ? PARTIAL_RUN_SECONDS : is_inspector(runner) ? INSPECTION_SECONDS : 0;
}

double runner_predict(const Runner *runner, Shape shape)
{
    if (runner_cuts_short(runner, shape))
        return PARTIAL_RUN_SECONDS;
    return runner->largest_work ? runner->largest_busy * padded_work(shape) / runner->largest_work : 0;
}

Trial runner_trial(const Runner *runner, Shape shape, Data data, int round)
{
    const KernelSpec *spec = &runner->spec;
    return (Trial){shape, spec->form, data, round, {spec->zeroed, spec->scales_c && !spec->uninitialized}};
}

G_GNUC_PRINTF(2, 3) static Outcome ended(Ending ending, const char *format, ...)
{
    Outcome outcome = {ending == ENDING_SKIPPED ? RESULT_SKIP : RESULT_FAIL, ending};
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(outcome.why, sizeof outcome.why, format, arguments);
    va_end(arguments);
    return outcome;
}

// NULL, or the limit of the device that this shape exceeds.
static const char *exceeded_limit(const Runner *runner, const Dispatch *dispatch, const StagingLayout *layout)
{
    cl_ulong local_bytes = runner->signature.local_bytes;
    for (int i = 0; i < dispatch->argument_count; i++) {
        Argument argument = dispatch->arguments[i];
        local_bytes += argument.kind == ARGUMENT_LOCAL ? argument.value : 0;
        if (argument.kind == ARGUMENT_MATRIX &&
            runner->signature.parameters[i].space == CL_KERNEL_ARG_ADDRESS_CONSTANT &&
            layout->regions[argument.matrix].size > runner->device.constant_memory)
            return "constant memory";
    }
    if (local_bytes > runner->device.local_memory)
        return "local memory";
    return range_items(dispatch->local) > runner->device.max_work_group ? "work-group size" : NULL;
}

static double allowance(const Runner *runner, Shape shape)
{
    double least = runner->device.type & CL_DEVICE_TYPE_CPU ? CPU_ALLOWANCE : OTHER_ALLOWANCE;
    if (runner->has_hung) // the verdict is in, and only its condition is left to find
        least /= SECOND_CHANCE;
    return least + MAX(SLOWDOWN * runner_predict(runner, shape), SLOWEST_PRODUCT * padded_work(shape));
}

static Outcome describe_reply(const Reply *reply, double allowed)
{
    if (reply->ending == ENDING_FINISHED)
        return (Outcome){.times = reply->times};
    if (reply->ending == ENDING_HUNG)
        return ended(ENDING_HUNG, "the kernel was still running after %s", time_text(allowed).text);
    Outcome outcome = ended(reply->ending, "%s failed with %s (%d)", reply->call, status_name(reply->status),
                            reply->status);
    outcome.status = reply->status;
    return outcome;
}

static Outcome describe_death(Runner *runner, double cut_off)
{
    ChildEnd end = CHILD_CRASHED;
    g_autofree char *why = stop_worker(runner, &end);
    runner->spent += end == CHILD_HUNG ? runner->job.timeout : MIN(cut_off, 1);
    // Linux kills a process when memory runs out.
    if (end == CHILD_CRASHED && strstr(why, g_strsignal(SIGKILL)))
        return ended(ENDING_SKIPPED, "%s: the process was killed", NO_MEMORY);
    if (end == CHILD_CRASHED && strstr(why, g_strsignal(SIGVTALRM)))
        return ended(ENDING_HUNG, "it took more than %s", time_text(cut_off).text);
    if (!runner->setup.mailbox->reply.launched) {
        why = mention_memory_limit(why);
        return ended(ENDING_SKIPPED, "before the launch, the process %s", why);
    }
    return ended(end == CHILD_HUNG ? ENDING_HUNG : ENDING_CRASHED, "the process %s", why);
}

static Outcome execute(Runner *runner, Trial trial, const StagingLayout *layout, double allowed)
{
    const double cut_off = prepare_inspection(runner, trial.shape);
    if (runner->warming == WARM_RUNNING) {
        runner->warming = WARM_NO;
        if (!child_resume(runner->worker))
            return describe_death(runner, cut_off);
        if (runner->setup.mailbox->reply.ending != ENDING_FINISHED)
            discard_worker(runner);
    }
    g_autofree char *trouble = NULL;
    Mailbox *mailbox = provide_worker(runner, layout->size, &trouble);
    if (!mailbox)
        return ended(ENDING_SKIPPED, "%s", trouble);
    staging_pack(mailbox->staging, layout, &runner->problem, trial.fill);
    mailbox->request = (Request){runner->spec.launch,
                                 trial.shape,
                                 trial.form,
                                 runner->spec.types,
                                 *layout,
                                 runner->purpose == PURPOSE_TIME,
                                 allowed,
                                 cut_off};
    mailbox->reply = (Reply){0};
    mailbox->sanitizer.inspection = (Inspection){0};
    int timeout = runner->has_failed ? MIN(runner->timeout, TIMEOUT_AFTER_FAILURE) : runner->timeout;
    runner->job.timeout = (int)MIN(timeout + 4 * allowed, G_MAXINT);
    if (runner->warming == WARM_NEXT) {
        runner->warming = WARM_RUNNING;
        child_release(runner->worker);
        return ended(ENDING_SKIPPED, "nothing waited for it");
    }
    if (!child_resume(runner->worker))
        return describe_death(runner, cut_off);

    const Reply *reply = &mailbox->reply;
    // The sanitizer's first launch builds the checked kernel too.
    const bool is_building = runner->purpose == PURPOSE_SANITIZE && !runner->has_launched;
    runner->has_launched = true;
    runner->busy += reply->busy;
    runner->spent +=
        (is_building ? 0 : MIN(reply->busy, allowed)) + TRIAL_COST + ELEMENT_COST * (double)layout->size / 4;
    if (reply->ending == ENDING_CRASHED || reply->ending == ENDING_HUNG)
        discard_worker(runner);
    if (reply->ending == ENDING_FINISHED && !runner->cut_short && !is_building &&
        form_batch(&trial.form) == 1 && padded_work(trial.shape) >= runner->largest_work) {
        runner->largest_work = padded_work(trial.shape);
        runner->largest_busy = reply->busy;
    }
    return describe_reply(reply, allowed);
}

// The first launch that overruns gets a second, far longer chance, so a slow kernel is not called hung.
static Outcome execute_patiently(Runner *runner, Trial trial, const StagingLayout *layout)
{
    double allowed = runner->patience * allowance(runner, trial.shape) * form_batch(&trial.form);
    Outcome outcome = execute(runner, trial, layout, allowed);
    if (outcome.ending != ENDING_HUNG || runner->has_hung || is_inspector(runner))
        return outcome;
    outcome = execute(runner, trial, layout, SECOND_CHANCE * allowed);
    runner->has_hung = outcome.ending == ENDING_HUNG;
    runner->patience *= runner->has_hung ? 1 : SECOND_CHANCE;
    return outcome;
}

static void judge_result(Runner *runner, Trial trial, const StagingLayout *layout, GRand *random,
                         Outcome *outcome)
{
    outcome->damage = staging_unpack(runner->setup.mailbox->staging, layout, &runner->problem, trial.fill);
    outcome->errors = problem_verify(&runner->problem, random);
    bool failed = outcome->errors.wrong;
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        failed |= outcome->damage.outside[matrix] || outcome->damage.changed[matrix];
    outcome->result = failed ? RESULT_FAIL : RESULT_PASS;
}

// What Oclgrind has reported since the last call.
static char *take_log(Runner *runner)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(runner->log, false, NULL);
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    if (!size)
        return g_strdup("");
    char *log = g_strndup(g_mapped_file_get_contents(file), size);
    close(runner->log);
    runner->log = memfd_create("oclgrind-log", MFD_CLOEXEC);
    runner_restart(runner); // Oclgrind counts its reports, and falls silent after so many
    return log;
}

// Only a report makes a shape fail: a wrong result or a crash may be the simulator's own.
static Outcome judge_inspection(const Runner *runner, const Outcome *run, const char *log)
{
    Inspection inspection = oclgrind_read_log(log);
    bool ran = !oclgrind_gave_up(log) && (run->ending == ENDING_FINISHED || runner->cut_short);
    return (Outcome){inspection.flaws ? RESULT_FAIL
                     : ran            ? RESULT_PASS
                                      : RESULT_SKIP,
                     .inspection = inspection,
                     .simulated_right = !*log && !runner->cut_short && run->result == RESULT_PASS};
}

// Oclgrind lacks some instructions that its own optimizer makes, as of x / n beside x % n.
static Outcome judge_simulation(Runner *runner, Trial trial, const Outcome *run)
{
    g_autofree char *log = take_log(runner);
    if (oclgrind_gave_up(log) && !runner->is_unoptimized) {
        runner->is_unoptimized = true;
        runner_restart(runner);
        return runner_try(runner, trial);
    }
    if (runner->purpose == PURPOSE_OCLGRIND)
        return judge_inspection(runner, run, log);
    return oclgrind_gave_up(log) ? ended(ENDING_SKIPPED, "Oclgrind cannot run the kernel") : *run;
}

// A wrong result may follow from an access that the sanitizer left out.
static Outcome judge_sanitized(Runner *runner, const Outcome *run)
{
    if (run->ending != ENDING_FINISHED)
        return ended(ENDING_SKIPPED, "%s", run->why);
    const SanitizerReport *report = &runner->setup.mailbox->sanitizer;
    if (*report->unchecked)
        g_strlcpy(runner->unchecked, report->unchecked, sizeof runner->unchecked);
    if (report->inspection.flaws)
        return (Outcome){RESULT_FAIL, .inspection = report->inspection};
    return report->runs_bare ? ended(ENDING_SKIPPED, "%s", runner->unchecked) : (Outcome){RESULT_PASS};
}

Outcome runner_try(Runner *runner, Trial trial)
{
    const Shape shape = trial.shape;
    bool guarded = runner->purpose == PURPOSE_CHECK && runner->device.version >= 110;
    Problem *problem = &runner->problem;
    problem_clear(problem);
    *problem = (Problem){shape, trial.form, runner->spec.types, trial.data};
    StagingLayout layout = staging_layout(problem, guarded);
    Dispatch dispatch;
    g_autofree char *error = launch_resolve(&runner->spec.launch, shape, &trial.form, 0, &dispatch);
    if (error)
        return ended(ENDING_SKIPPED, "%s", error);
    const char *limit = exceeded_limit(runner, &dispatch, &layout);
    if (limit)
        return ended(ENDING_SKIPPED, "the launch exceeds the device's %s", limit);

    const guint32 seeds[] = {runner->spec.seed, shape.m, shape.k, shape.n, trial.data, trial.round};
    g_autoptr(GRand) random = g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
    if (!layout.size || !problem_draw(problem, random))
        return ended(ENDING_SKIPPED, "%s", NO_MEMORY);
    Outcome outcome = execute_patiently(runner, trial, &layout);
    if (runner->purpose == PURPOSE_SANITIZE)
        outcome = judge_sanitized(runner, &outcome);
    else if (outcome.ending == ENDING_FINISHED && !runner->cut_short)
        judge_result(runner, trial, &layout, random, &outcome);
    if (device_is_simulator(&runner->device))
        outcome = judge_simulation(runner, trial, &outcome);
    runner->has_failed |= outcome.result == RESULT_FAIL;
    return outcome;
}

void runner_warm(Runner *runner, Shape shape)
{
    runner->warming = WARM_NEXT;
    runner_try(runner, runner_trial(runner, shape, DATA_WHOLE, 0));
    if (runner->warming == WARM_NEXT)
        runner->warming = WARM_NO;
}
