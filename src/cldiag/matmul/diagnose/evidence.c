// Reruns a failing shape with other data, another start for C and other guard zones.
#include "cldiag/matmul/diagnose/evidence.h"

#include <math.h>
#include <string.h>

enum { VALUE_ROUNDS = 8, REPEATS = 3, LAYOUT_SHAPES = 24, MAX_RESULTS = 1 << 22 };

// An error below this share of the terms' magnitudes looks like rounding, and not like a wrong term.
static const double ROUNDING_ERROR = 1.0 / 32;

// The experiments take some twenty trials.
static const double MAX_TRIAL_SECONDS = 0.1;

typedef struct {
    Arena *arena;
    Evidence *evidence;
    Runner *runner;
    const Sample *sample;
    Trial trial; // the one that experiments start from
} Experiment;

static void note(const Sample **slot, const Sample *sample, bool seen)
{
    if (seen && !*slot)
        *slot = sample;
}

static size_t result_count(const Experiment *experiment)
{
    return shape_elements(experiment->trial.shape, MATRIX_C) * form_batch(&experiment->trial.form);
}

// Whether some round of this data gives a wrong element. The runner then holds that round.
static bool is_wrong_on(const Experiment *experiment, Data data, Errors *errors)
{
    Trial trial = experiment->trial;
    trial.data = data;
    int rounds = shape_work(trial.shape) < 1 << 10 ? VALUE_ROUNDS : 1;
    for (trial.round = 0; trial.round < rounds; trial.round++) {
        Outcome outcome = runner_try(experiment->runner, trial);
        *errors = outcome.errors;
        if (errors->wrong || outcome.ending != ENDING_FINISHED)
            return true;
    }
    return false;
}

static bool results_are_whole(const Experiment *experiment)
{
    const double *results = experiment->runner->problem.values[MATRIX_C];
    for (size_t i = 0; i < result_count(experiment); i++)
        if (results[i] != floor(results[i]))
            return false;
    return true;
}

static ValueFault find_value_fault(const Experiment *experiment, Errors *errors)
{
    if (is_wrong_on(experiment, DATA_POSITIVE, errors))
        return VALUES_INNOCENT;
    if (is_wrong_on(experiment, DATA_TINY, errors))
        return VALUES_SIGN;
    bool is_int = experiment->runner->spec.types.arithmetic == ELEMENT_INT;
    if (is_wrong_on(experiment, DATA_FULL, errors)) {
        if (!is_int && results_are_whole(experiment))
            return VALUES_FRACTION;
        return errors->worst_error < ROUNDING_ERROR ? VALUES_PRECISION : VALUES_RANGE;
    }
    if (is_wrong_on(experiment, DATA_SPARSE, errors))
        return errors->worst_error < ROUNDING_ERROR ? VALUES_PRECISION : VALUES_ZERO;
    if (is_wrong_on(experiment, DATA_WIDE, errors))
        return is_int && errors->worst_error < 1e-6 ? VALUES_PRECISION : VALUES_RANGE;
    return VALUES_INNOCENT;
}

// Whether a trial gives other results than these. All NaNs are alike, and a crash tells nothing.
static bool gives_other(const Experiment *experiment, Trial trial, const double *results)
{
    if (runner_try(experiment->runner, trial).ending != ENDING_FINISHED)
        return false;
    const double *now = experiment->runner->problem.values[MATRIX_C];
    for (size_t i = 0; i < result_count(experiment); i++)
        if (now[i] != results[i] && !(isnan(now[i]) && isnan(results[i])))
            return true;
    return false;
}

// Tries C as zeros. Where that mends elements that had been written, the later experiments keep it.
static void try_zeros(Experiment *experiment)
{
    const Problem *problem = &experiment->runner->problem;
    if (experiment->trial.fill.zero_c || experiment->trial.form.change[PARAM_BETA] ||
        runner_try(experiment->runner, experiment->trial).ending != ENDING_FINISHED)
        return;
    g_autofree guint8 *before = g_memdup2(problem->marks, result_count(experiment));
    Trial trial = experiment->trial;
    trial.fill.zero_c = true;
    Outcome outcome = runner_try(experiment->runner, trial);
    size_t mended = 0, wrong = 0;
    for (size_t i = 0; outcome.ending == ENDING_FINISHED && i < result_count(experiment); i++) {
        wrong += before[i] == MARK_WRONG;
        mended += before[i] == MARK_WRONG && problem->marks[i] == MARK_RIGHT;
    }
    if (!mended || mended < wrong / 8)
        return;
    Evidence *evidence = experiment->evidence;
    evidence->zeros_suffice =
        (evidence->zeros_suffice || !evidence->needs_zeros) && outcome.result == RESULT_PASS;
    note(&evidence->needs_zeros, experiment->sample, true);
    experiment->trial = trial;
}

// Says whether the result is the same every time, without which no experiment means anything.
static bool is_steady(const Experiment *experiment)
{
    if (runner_try(experiment->runner, experiment->trial).ending != ENDING_FINISHED)
        return false;
    g_autofree double *results =
        g_memdup2(experiment->runner->problem.values[MATRIX_C], result_count(experiment) * sizeof(double));
    for (int i = 0; i < REPEATS; i++)
        if (gives_other(experiment, experiment->trial, results)) {
            note(&experiment->evidence->varies, experiment->sample, true);
            return false;
        }
    return true;
}

// A result that changes with a guard zone has read it.
static bool find_stray_reads(const Experiment *experiment)
{
    Trial quiet = experiment->trial;
    quiet.fill.zero_guards[MATRIX_A] = quiet.fill.zero_guards[MATRIX_B] = true;
    if (runner_try(experiment->runner, quiet).ending != ENDING_FINISHED)
        return false;
    g_autofree double *results =
        g_memdup2(experiment->runner->problem.values[MATRIX_C], result_count(experiment) * sizeof(double));
    bool found = false;
    for (Matrix matrix = MATRIX_A; matrix <= MATRIX_B; matrix++) {
        Trial trial = quiet;
        trial.fill.zero_guards[matrix] = false;
        bool reads = gives_other(experiment, trial, results);
        note(&experiment->evidence->reads_outside[matrix], experiment->sample, reads);
        found |= reads;
    }
    return found;
}

static bool run_without_guards(const Experiment *experiment, Trial trial)
{
    trial.fill.zero_guards[MATRIX_A] = trial.fill.zero_guards[MATRIX_B] = true;
    return runner_try(experiment->runner, trial).errors.wrong;
}

// The experiment's trial, with unlike values for each of these parameters that the kernel takes.
static Trial with_telling_values(const Experiment *experiment, Param first, int count)
{
    Trial trial = experiment->trial;
    for (int i = 0; i < count; i++) {
        int changes[MAX_CHANGES];
        spec_changes(&experiment->runner->spec, first + i, changes);
        if (spec_varies(&experiment->runner->spec, first + i))
            trial.form.change[first + i] = changes[first >= PARAM_LD ? i : 0];
    }
    return trial;
}

static const Sample *sample_of(const Experiment *experiment, Trial trial)
{
    return arena_copy(experiment->arena, &(Sample){trial, experiment->sample->outcome}, sizeof(Sample));
}

// While two parameters are equal, or equal a size, one cannot be told from the other.
static void find_layout(const Experiment *experiment)
{
    Evidence *evidence = experiment->evidence;
    const unsigned changes = form_changes(&experiment->trial.form);
    const Param last = changes ? param_kind(g_bit_storage(changes) - 1) : PARAM_LD;
    const Param kind = last == PARAM_BATCH ? PARAM_STRIDE : MAX(last, PARAM_LD);
    const Trial trials[] = {with_telling_values(experiment, kind, MATRIX_COUNT), experiment->trial};
    const bool has_two = last != PARAM_TRANS && form_changes(&trials[0].form) != changes;
    for (size_t i = !has_two; i < G_N_ELEMENTS(trials) && !evidence->misindexed; i++)
        if (run_without_guards(experiment, trials[i])) {
            evidence->layout = formula_find_layout(&experiment->runner->problem);
            note(&evidence->misindexed, sample_of(experiment, trials[i]), evidence->layout.found);
        }
}

// A fault in the terms can fit a few elements by chance, so it has to fit a second set of data too.
static void find_formula(const Experiment *experiment, bool reads_outside)
{
    Evidence *evidence = experiment->evidence;
    const Problem *problem = &experiment->runner->problem;
    Trial trial = experiment->trial;
    trial.round = 0;
    if (form_is_scaled(&trial.form))
        return;
    if (!run_without_guards(experiment, trial)) {
        note(&evidence->needs_zero_gaps, experiment->sample, reads_outside);
        return;
    }
    note(&evidence->carries_sum, experiment->sample, formula_carries_sum(problem));
    TermFault terms = reads_outside ? (TermFault){0} : formula_find_terms(problem);
    if (!terms.extra)
        find_layout(experiment);
    trial.round++;
    if (!terms.extra || evidence->misplaced_terms || !run_without_guards(experiment, trial))
        return;
    evidence->terms = formula_find_terms(problem);
    note(&evidence->misplaced_terms, experiment->sample, !memcmp(&terms, &evidence->terms, sizeof terms));
}

static void find_factors(const Experiment *experiment)
{
    Evidence *evidence = experiment->evidence;
    const Trial trials[] = {with_telling_values(experiment, PARAM_ALPHA, 2), experiment->trial};
    for (size_t i = 0; i < G_N_ELEMENTS(trials) && !evidence->misscaled; i++)
        if (form_is_scaled(&trials[i].form) && runner_try(experiment->runner, trials[i]).errors.wrong) {
            evidence->factors = formula_find_factors(&experiment->runner->problem);
            note(&evidence->misscaled, sample_of(experiment, trials[i]), evidence->factors.found);
        }
}

static void examine_results(Experiment *experiment)
{
    Evidence *evidence = experiment->evidence;
    experiment->trial.data = DATA_WHOLE;
    if (!is_steady(experiment))
        return;
    try_zeros(experiment);
    find_factors(experiment);
    note(&evidence->unwritten, experiment->sample,
         experiment->sample->outcome.errors.unwritten && !evidence->needs_zeros);

    Errors errors;
    ValueFault fault = find_value_fault(experiment, &errors);
    if (fault && !evidence->depends_on_values) {
        evidence->depends_on_values = experiment->sample;
        evidence->values = fault;
        evidence->relative_error = errors.worst_error;
    }
    if (!fault)
        find_formula(experiment, find_stray_reads(experiment));
}

static bool is_quick(const Runner *runner, Shape shape)
{
    return runner_predict(runner, shape) < MAX_TRIAL_SECONDS &&
           shape_elements(shape, MATRIX_C) <= MAX_RESULTS;
}

void evidence_examine(Evidence *evidence, const Sweep *failed, const Sample *sample)
{
    Runner *runner = failed->runner;
    const Outcome *outcome = &sample->outcome;
    note(&evidence->refused, sample, outcome->ending == ENDING_REFUSED);
    note(&evidence->crashed, sample, outcome->ending == ENDING_CRASHED);
    note(&evidence->hung, sample, outcome->ending == ENDING_HUNG);
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        note(&evidence->writes_outside[matrix], sample, outcome->damage.outside[matrix]);
        note(&evidence->changes[matrix], sample, outcome->damage.changed[matrix]);
    }
    if (outcome->errors.wrong && is_quick(runner, sample->trial.shape))
        examine_results(&(Experiment){failed->arena, evidence, runner, sample, sample->trial});
}

static bool passes_as(Runner *runner, const Sample *sample, unsigned by_columns)
{
    Trial trial = sample->trial;
    trial.form.by_columns = by_columns;
    return runner_try(runner, trial).result == RESULT_PASS;
}

void evidence_try_layouts(Evidence *evidence, const Sweep *failed, const Sample *example)
{
    static const unsigned flips[] = {1 << MATRIX_B, 1 << MATRIX_A, ALL_MATRICES, 1 << MATRIX_C, 3, 5, 6};
    const Samples *samples = &failed->samples;
    if (form_changes(&failed->form) || !example->outcome.errors.wrong ||
        !is_quick(failed->runner, example->trial.shape))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(flips) && !evidence->other_layout; i++) {
        evidence->by_columns = failed->form.by_columns ^ flips[i];
        bool passes = passes_as(failed->runner, example, evidence->by_columns);
        for (uint32_t j = 0; j < samples->count && passes; j += 1 + samples->count / LAYOUT_SHAPES)
            passes = samples->items[j]->outcome.result == RESULT_SKIP ||
                     !is_quick(failed->runner, samples->items[j]->trial.shape) ||
                     passes_as(failed->runner, samples->items[j], evidence->by_columns);
        note(&evidence->other_layout, example, passes);
    }
}

void evidence_add_inspection(Evidence *evidence, const Sample *sample)
{
    for (Flaw flaw = 0; flaw < FLAW_COUNT; flaw++)
        note(&evidence->flawed[flaw], sample, sample->outcome.inspection.flaws & 1U << flaw);
}
