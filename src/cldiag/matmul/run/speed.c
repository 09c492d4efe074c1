// Times a kernel on growing squares, beside a plain loop and the tuned kernel, and tries other local sizes.
#include "cldiag/matmul/run/speed.h"

#include "cldiag/matmul/launch/builtin.h"
#include "report/terminal.h"

enum { MAX_LOOP_WORK = 1 << 27 };

// No large power of two, whose rows collide in a cache and would slow every plain loop.
static const int sizes[] = {16, 48, 96, 192, 400, 800, 1600};

// A size whose kernel takes longer than this is the last, as the next takes eight times as long.
static const double LAST_KERNEL_SECONDS = 0.012, LOOP_SECONDS = 0.01;
static const double MUCH_FASTER = 1.5;

// The loop that a programmer would write first: one core, and no blocking.
#define PLAIN_LOOP(Type)                                       \
    do {                                                       \
        typedef Type Number;                                   \
        const Number *left = a, *right = b;                    \
        for (size_t i = 0; i < m; i++)                         \
            for (size_t j = 0; j < n; j++) {                   \
                Number sum = 0;                                \
                for (size_t t = 0; t < k; t++)                 \
                    sum += left[i * k + t] * right[t * n + j]; \
                ((volatile Number *)c)[i * n + j] = sum;       \
            }                                                  \
    } while (0)

static void plain_loop(Element element, Shape shape, const void *a, const void *b, void *c)
{
    const size_t m = shape.m, k = shape.k, n = shape.n;
    if (element == ELEMENT_FLOAT)
        PLAIN_LOOP(float);
    else if (element == ELEMENT_INT)
        PLAIN_LOOP(gint32);
    else
        PLAIN_LOOP(double);
}

static double time_plain_loop(const Problem *problem)
{
    if (shape_work(problem->shape) > MAX_LOOP_WORK)
        return 0;
    // The host has no half, and widens bytes to add them.
    const Element element =
        problem->types.arithmetic == ELEMENT_HALF ? ELEMENT_FLOAT : problem->types.arithmetic;
    Problem plain = *problem;
    plain.form = (Form){0};
    plain.types = (Types){{element, element, element}};
    const StagingLayout layout = staging_layout(&plain, false);
    g_autofree char *staging = g_try_malloc(layout.size);
    if (!staging)
        return 0;
    staging_pack(staging, &layout, &plain, (Fill){0});
    // Small products are repeated, for the clock's sake.
    const int repeats = (int)MAX(1, (1 << 18) / shape_work(problem->shape));
    double best = G_MAXDOUBLE;
    for (g_autoptr(GTimer) timer = g_timer_new();
         best == G_MAXDOUBLE || g_timer_elapsed(timer, NULL) < LOOP_SECONDS;) {
        double start = g_timer_elapsed(timer, NULL);
        for (int i = 0; i < repeats; i++)
            plain_loop(element, problem->shape, staging + layout.regions[MATRIX_A].start,
                       staging + layout.regions[MATRIX_B].start, staging + layout.regions[MATRIX_C].start);
        double seconds = (g_timer_elapsed(timer, NULL) - start) / repeats;
        best = MIN(best, seconds);
    }
    return best;
}

static Runner *open_timer(const Runner *like, const KernelSpec *spec)
{
    g_autofree char *why = NULL;
    return runner_open(&like->device, spec, spec->builtin ? NULL : &like->signature, PURPOSE_TIME,
                       like->timeout, &why);
}

// The kernel's seconds, or 0 unless its result is right.
static double time_kernel(Runner *timer, Shape shape)
{
    Outcome outcome = runner_try(timer, runner_trial(timer, shape, DATA_WHOLE, 0));
    return outcome.result == RESULT_PASS ? outcome.times.kernel : 0;
}

// Says whether to go on to a larger shape.
static bool add_timing(Speed *speed, Sweep *sweep, Runner *timer, Shape shape)
{
    progress_show("%s: timing %s", sweep->title, shape_text(shape).text);
    Trial trial = runner_trial(timer, shape, DATA_WHOLE, 0);
    Outcome outcome = runner_try(timer, trial);
    if (outcome.result == RESULT_FAIL && outcome.ending != ENDING_HUNG)
        sweep_record(sweep, trial, outcome);
    if (outcome.result != RESULT_PASS)
        return false;
    LIST_PUSH(sweep->arena, &speed->timings,
              (Timing){shape, outcome.times, time_plain_loop(&timer->problem)});
    return outcome.times.kernel < LAST_KERNEL_SECONDS;
}

static void climb(Speed *speed, Sweep *sweep, Runner *timer)
{
    Shape last = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        Shape shape = spec_round_shape(&timer->spec, SHAPE(sizes[i], sizes[i], sizes[i]));
        if (shape_compare(shape, last) > 0 && !add_timing(speed, sweep, timer, shape))
            break;
        last = shape;
    }
    for (uint32_t i = 0; i < speed->timings.count && speed->timings.items[i].cpu_loop; i++) {
        const Timing *timing = &speed->timings.items[i];
        if (times_total(timing->times) >= timing->cpu_loop)
            speed->wins_from = 0;
        else if (!speed->wins_from)
            speed->wins_from = timing->shape.n;
    }
}

static void time_tuned(Speed *speed, const Sweep *sweep)
{
    const Runner *runner = sweep->runner;
    progress_show("%s: timing the tuned kernel", sweep->title);
    g_autoptr(Runner) timer = NULL;
    for (uint32_t i = 0; i < speed->timings.count; i++) {
        Timing *timing = &speed->timings.items[i];
        KernelSpec tuned =
            builtin_tuned(sweep->arena, &runner->device, runner->spec.types.arithmetic, timing->shape);
        if (!timer || !g_str_equal(timer->spec.builtin, tuned.builtin)) {
            g_clear_pointer(&timer, runner_close);
            if (!(timer = open_timer(runner, &tuned)))
                return;
        }
        timing->tuned_kernel = time_kernel(timer, timing->shape);
    }
}

// A kernel with local memory is written for one size of group.
static bool may_change_group(const Runner *timer, const Dispatch *dispatch)
{
    for (int i = 0; i < dispatch->argument_count; i++)
        if (dispatch->arguments[i].kind == ARGUMENT_LOCAL)
            return false;
    return !signature_may_have_local_arrays(&timer->signature, timer->spec.source) &&
           !timer->signature.required_group[0] && range_items(dispatch->global) > 1;
}

// The nearest local size below the wanted one that divides the global size. Empty where zeros are wanted.
static void write_local(char text[LAUNCH_TEXT], NdRange global, const size_t wanted[3])
{
    *text = '\0';
    for (int i = 0; i < global.count && wanted[0]; i++) {
        size_t size = wanted[i];
        while (global.size[i] % size)
            size--;
        text += g_snprintf(text, LAUNCH_TEXT / 4, "%s%zu", i ? "," : "", size);
    }
}

static void try_local_sizes(Speed *speed, const Sweep *sweep, Runner *timer, const Timing *timing,
                            NdRange global)
{
    static const size_t candidates[][3] = {{16, 16, 1}, {64, 1, 1}, {1, 64, 1}, {0}};
    const LaunchFlags given = timer->spec.launch;
    char *local = timer->spec.launch.local;
    double best = timing->times.kernel;
    const char *best_local = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        write_local(local, global, candidates[i]);
        progress_show("%s: timing the local size %s", sweep->title, local);
        double seconds = g_str_equal(local, given.local) ? 0 : time_kernel(timer, timing->shape);
        if (seconds && seconds < best) {
            best = seconds;
            best_local = arena_printf(sweep->arena, "%s", local);
        }
    }
    // The first timing may have met a busy moment.
    timer->spec.launch = given;
    double again = best_local ? time_kernel(timer, timing->shape) : best;
    speed->better_by = MIN(again, timing->times.kernel) / best;
    speed->better_local = speed->better_by >= MUCH_FASTER ? best_local : NULL;
}

#define ADVISE(...) LIST_PUSH(arena, &speed->advice, arena_printf(arena, __VA_ARGS__))

static void advise_on_split(Arena *arena, Speed *speed, const Timing *timing)
{
    const Times times = timing->times;
    const double total = times_total(times);
    ADVISE("At %s the time is %.0f%% transfer, %.0f%% launch and %.0f%% kernel; the kernel runs at %.1f "
           "GFLOP/s.",
           shape_text(timing->shape).text, 100 * times.transfer / total, 100 * times.launch / total,
           100 * times.kernel / total, 2e-9 * shape_work(timing->shape) / times.kernel);
    if (timing->tuned_kernel && times.kernel >= MUCH_FASTER * timing->tuned_kernel)
        ADVISE("The tuned kernel is %.1f times as fast there, on the same device.",
               times.kernel / timing->tuned_kernel);
    if (timing->cpu_loop > times.kernel && timing->cpu_loop < total)
        ADVISE("That problem is too small to repay the transfers and the launch: the kernel alone would beat "
               "the CPU loop.");
}

static void advise_on_group(Arena *arena, Speed *speed, const Timing *timing, const Dispatch *dispatch)
{
    if (speed->better_local)
        ADVISE("With %s%s the kernel is %.1f times as fast at %s, and still right there.",
               *speed->better_local ? "the local size " : "the local size left to the driver",
               speed->better_local, speed->better_by, shape_text(timing->shape).text);
    if (dispatch->local.count && range_items(dispatch->local) == 1)
        ADVISE("Each work-group has one work-item, which on a GPU leaves nearly every lane idle%s.",
               speed->better_local ? "" : "; on this device no other size tried was much faster");
}

static void study_group(Speed *speed, const Sweep *sweep, Runner *timer, const Timing *timing)
{
    Dispatch dispatch;
    g_free(launch_resolve(&timer->spec.launch, timing->shape, &timer->spec.form, 0, &dispatch));
    if (!may_change_group(timer, &dispatch))
        return;
    try_local_sizes(speed, sweep, timer, timing, dispatch.global);
    advise_on_group(sweep->arena, speed, timing, &dispatch);
}

static void advise_on_size(Arena *arena, Speed *speed)
{
    if (speed->wins_from)
        ADVISE("The device beats the CPU loop from a size of about %d. A smaller problem does not repay its "
               "transfers and launch.",
               speed->wins_from);
    else
        ADVISE("The device loses to the CPU loop even at the largest size compared, and the small problems "
               "do not repay their transfers and launch.");
}

Speed speed_measure(Sweep *sweep)
{
    Speed speed = {0};
    const KernelSpec *spec = &sweep->runner->spec;
    g_autoptr(Runner) timer = open_timer(sweep->runner, spec);
    if (!timer)
        return speed;
    climb(&speed, sweep, timer);
    if (spec->only_shape.m)
        add_timing(&speed, sweep, timer, spec->only_shape);
    if (sweep->smallest_failing || !speed.timings.count)
        return (Speed){0};

    const Timing *last = &speed.timings.items[speed.timings.count - 1];
    if (!spec->builtin && g_str_equal(types_text(spec->types).text, elements[spec->types.arithmetic].name) &&
        spec->types.arithmetic < ELEMENT_HALF)
        time_tuned(&speed, sweep);
    advise_on_split(sweep->arena, &speed, last);
    advise_on_size(sweep->arena, &speed);
    bool last_is_slow =
        !spec->only_shape.m && speed.timings.count > 1 && last->times.kernel > 4 * LAST_KERNEL_SECONDS;
    if (!spec->builtin)
        study_group(&speed, sweep, timer, last_is_slow ? last - 1 : last);
    return speed;
}
