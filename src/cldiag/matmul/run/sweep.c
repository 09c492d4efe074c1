// Probes shapes within a budget, remembers the results, and shrinks a failing shape.
#include "cldiag/matmul/run/sweep.h"

#include "cldiag/matmul/run/plan.h"
#include "report/terminal.h"

#include <string.h>

enum {
    PROGRESS_MICROSECONDS = 100000,
    ESSENTIAL_SIMULATIONS = 2,
    MAX_SIMULATED_WORK = 1 << 22,
    MAX_VARIED_WORK = 1 << 21,
    LEAST_VARIED_TRIALS = 48,
    SHORT_SIDE = 33
};

static const double SIMULATOR_BUDGET = 1.5, PARAMETERS_BUDGET = 2, SLOW_SHAPE = 0.1; // seconds

// The less work a shape is, the more kinds of data it gets. A tiny one gets them several times, because
// there a wrong kernel can be right by chance. Every trial is also one more chance for a race to show.
typedef struct {
    double work;
    int kinds, rounds;
} Effort;

static const Effort efforts[] = {
    {8, 4, 6}, {128, 4, 2}, {1 << 17, 4, 1}, {1 << 27, 2, 1}, {G_MAXDOUBLE, 1, 1}};

static Effort effort_for(const Runner *runner, Shape shape)
{
    if (device_is_simulator(&runner->device) || runner->purpose == PURPOSE_SANITIZE)
        return (Effort){0, runner->purpose == PURPOSE_CHECK && shape_work(shape) <= 128 ? 2 : 1, 1};
    const Effort *effort = efforts;
    while (shape_work(shape) > effort->work)
        effort++;
    return *effort;
}

const Sample *samples_find(const Samples *samples, Shape shape, const Form *form)
{
    for (uint32_t i = 0; i < samples->count; i++)
        if (shape_compare(samples->items[i]->trial.shape, shape) == 0 &&
            !memcmp(&samples->items[i]->trial.form, form, sizeof *form))
            return samples->items[i];
    return NULL;
}

unsigned samples_count(const Samples *samples, Result result)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < samples->count; i++)
        count += samples->items[i]->outcome.result == result;
    return count;
}

void sweep_allow(Sweep *sweep, double seconds)
{
    sweep->limit = sweep->runner->spent + seconds;
}

const Sample *sweep_record(Sweep *sweep, Trial trial, Outcome outcome)
{
    const Sample *sample = arena_copy(sweep->arena, &(Sample){trial, outcome}, sizeof(Sample));
    LIST_PUSH(sweep->arena, &sweep->samples, sample);
    const Sample *smallest = sweep->smallest_failing;
    if (outcome.result == RESULT_FAIL && (!smallest || shape_compare(trial.shape, smallest->trial.shape) < 0))
        sweep->smallest_failing = sample;
    return sample;
}

static void show_progress(Sweep *sweep, Shape shape)
{
    gint64 now = g_get_monotonic_time();
    if (now - sweep->last_shown + runner_predict(sweep->runner, shape) * G_USEC_PER_SEC <
        PROGRESS_MICROSECONDS)
        return;
    sweep->last_shown = now;
    progress_show("%s: shape %u, %s%s", sweep->title, sweep->samples.count + 1, shape_text(shape).text,
                  sweep->smallest_failing ? ", narrowing down a failure" : "");
}

const Sample *sweep_probe(Sweep *sweep, Shape shape)
{
    Runner *runner = sweep->runner;
    const Sample *known = samples_find(&sweep->samples, shape, &sweep->form);
    Effort effort = effort_for(runner, shape);
    if (known || runner->spent + effort.kinds * runner_predict(runner, shape) > sweep->limit)
        return known;

    show_progress(sweep, shape);
    for (int i = 0;; i++) {
        Trial trial = runner_trial(runner, shape, i % effort.kinds, i / effort.kinds);
        trial.form = sweep->form;
        Outcome outcome = runner_try(runner, trial);
        if (outcome.result != RESULT_PASS || i + 1 == effort.kinds * effort.rounds)
            return sweep_record(sweep, trial, outcome);
    }
}

void sweep_simulator(Sweep *sweep)
{
    g_autoptr(GArray) shapes = plan_for_simulator(&sweep->runner->spec);
    for (guint i = 0; i < shapes->len && !sweep->smallest_failing; i++) {
        Shape shape = g_array_index(shapes, Shape, i);
        if (i < ESSENTIAL_SIMULATIONS && runner_predict(sweep->runner, shape) > SIMULATOR_BUDGET)
            runner_skip_uninitialized(sweep->runner);
        sweep->limit = i < ESSENTIAL_SIMULATIONS ? G_MAXDOUBLE : SIMULATOR_BUDGET;
        if (shape_work(shape) <= MAX_SIMULATED_WORK)
            sweep_probe(sweep, shape);
    }
}

// Each parameter keeps its plain value one time in three, since kernels have shortcuts for those.
static Form draw_form(const KernelSpec *spec, unsigned params, GRand *random, bool change_all)
{
    Form form = spec->form;
    for (Param param = 0; param < PARAM_COUNT; param++) {
        int changes[MAX_CHANGES], count = spec_changes(spec, param, changes);
        if (params >> param & 1 && (change_all || g_rand_int_range(random, 0, 3)))
            form.change[param] = changes[change_all ? 0 : g_rand_int_range(random, 0, count)];
    }
    return form;
}

const Sample *sweep_parameters(Sweep *sweep, unsigned params)
{
    Runner *runner = sweep->runner;
    const Samples *samples = &sweep->samples;
    const bool is_simulated = device_is_simulator(&runner->device);
    const uint32_t count = is_simulated ? samples->count : MAX(samples->count, LEAST_VARIED_TRIALS);
    const uint32_t essential = sweep->varied_trials + ESSENTIAL_SIMULATIONS;
    g_autoptr(GRand) random = g_rand_new_with_seed(runner->spec.seed);
    sweep_allow(sweep,
                runner->purpose != PURPOSE_CHECK || is_simulated ? SIMULATOR_BUDGET / 3 : PARAMETERS_BUDGET);
    for (uint32_t i = 0; params && samples->count && i < count; i++) {
        const Sample *plain = samples->items[i % samples->count];
        const Shape shape = plain->trial.shape;
        const bool is_essential = sweep->varied_trials < essential;
        const bool is_long = shape_work(shape) > MAX_VARIED_WORK && samples->count > 1;
        if (plain->outcome.result != RESULT_PASS || is_long || runner_cuts_short(runner, shape) ||
            (!is_essential && runner->spent + runner_predict(runner, shape) > sweep->limit))
            continue;
        show_progress(sweep, shape);
        Trial trial = runner_trial(runner, shape, i % 3 == 2 ? DATA_SPARSE : DATA_WHOLE, (int)i);
        trial.form = draw_form(&runner->spec, params, random, is_essential);
        Outcome outcome = runner_try(runner, trial);
        sweep->varied_trials += outcome.result != RESULT_SKIP;
        if (outcome.result == RESULT_FAIL)
            return arena_copy(sweep->arena, &(Sample){trial, outcome}, sizeof(Sample));
    }
    return NULL;
}

bool sweep_failure_is_slow(const Sweep *sweep)
{
    return runner_predict(sweep->runner, sweep->smallest_failing->trial.shape) > SLOW_SHAPE;
}

// Whether the shape still fails with this many units along one dimension.
static bool fails_with(Sweep *sweep, Shape shape, Dim dim, int units)
{
    const KernelSpec *spec = &sweep->runner->spec;
    if (spec->square)
        shape = SHAPE(1, 1, 1);
    shape.size[dim] = units * spec->multiple.size[dim];
    const Sample *sample = sweep_probe(sweep, spec_round_shape(spec, shape));
    return sample && sample->outcome.result == RESULT_FAIL;
}

// Limits tend to be powers of two. So it climbs 1, 2, 3, 4, 5, 8, 9... among the short sides, then comes
// down ...1025, 1024, 513, 512 from the failing one, and only then bisects.
static int next_to_try(int passing, int failing)
{
    int above = (passing & (passing - 1)) == 0 ? passing + 1 : 1 << g_bit_storage(passing);
    int below = 1 << (g_bit_storage(failing - 1) - 1);
    const int choices[] = {passing < SHORT_SIDE ? above : 0, below + 1, below};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        if (choices[i] > passing && choices[i] < failing)
            return choices[i];
    return (passing + failing) / 2;
}

static void shrink_along(Sweep *sweep, Dim dim)
{
    const Shape shape = sweep->smallest_failing->trial.shape;
    int passing = 0, failing = shape.size[dim] / sweep->runner->spec.multiple.size[dim];
    while (passing + 1 < failing) {
        int units = next_to_try(passing, failing);
        *(fails_with(sweep, shape, dim, units) ? &failing : &passing) = units;
    }
}

void sweep_shrink(Sweep *sweep)
{
    for (const Sample *before = NULL; before != sweep->smallest_failing;) {
        before = sweep->smallest_failing;
        for (Dim dim = DIM_COUNT; dim-- > 0;)
            shrink_along(sweep, dim);
    }
}
