// Reruns a failing shape with other data, another start for C and other guard zones.
#include "cldiag/matmul/diagnose/evidence.h"

#include <math.h>
#include <string.h>

enum { VALUE_ROUNDS = 8, REPEATS = 3 };

// An error below this share of the terms' magnitudes looks like rounding, and not like a wrong term.
static const double ROUNDING_ERROR = 1.0 / 32;

// The experiments take some twenty trials.
static const double MAX_TRIAL_SECONDS = 0.1;

typedef struct {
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
    return shape_elements(experiment->trial.shape, MATRIX_C);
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
    bool is_int = experiment->runner->spec.element == ELEMENT_INT;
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
    if (experiment->trial.fill.zero_c ||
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

static bool run_without_guards(const Experiment *experiment, int round)
{
    Trial trial = experiment->trial;
    trial.round = round;
    trial.fill.zero_guards[MATRIX_A] = trial.fill.zero_guards[MATRIX_B] = true;
    return runner_try(experiment->runner, trial).errors.wrong;
}

// A fault in the terms can fit a few elements by chance, so it has to fit a second set of data too.
static void find_formula(const Experiment *experiment, bool reads_outside)
{
    Evidence *evidence = experiment->evidence;
    const Problem *problem = &experiment->runner->problem;
    if (!run_without_guards(experiment, 0))
        return;
    TermFault terms = reads_outside ? (TermFault){0} : formula_find_terms(problem);
    if (!terms.extra && !evidence->misindexed) {
        evidence->layout = formula_find_layout(problem, experiment->trial.fill.column_major);
        note(&evidence->misindexed, experiment->sample, evidence->layout.found);
    }
    if (!terms.extra || evidence->misplaced_terms || !run_without_guards(experiment, 1))
        return;
    evidence->terms = formula_find_terms(problem);
    note(&evidence->misplaced_terms, experiment->sample, !memcmp(&terms, &evidence->terms, sizeof terms));
}

static void examine_results(Experiment *experiment)
{
    Evidence *evidence = experiment->evidence;
    experiment->trial.data = DATA_WHOLE;
    if (!is_steady(experiment))
        return;
    try_zeros(experiment);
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

void evidence_examine(Evidence *evidence, Runner *runner, const Sample *sample)
{
    const Outcome *outcome = &sample->outcome;
    note(&evidence->refused, sample, outcome->ending == ENDING_REFUSED);
    note(&evidence->crashed, sample, outcome->ending == ENDING_CRASHED);
    note(&evidence->hung, sample, outcome->ending == ENDING_HUNG);
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        note(&evidence->writes_outside[matrix], sample, outcome->damage.outside[matrix]);
        note(&evidence->changes[matrix], sample, outcome->damage.changed[matrix]);
    }
    if (outcome->errors.wrong && runner_predict(runner, sample->trial.shape) < MAX_TRIAL_SECONDS)
        examine_results(&(Experiment){evidence, runner, sample, sample->trial});
}

void evidence_add_inspection(Evidence *evidence, const Sample *sample)
{
    for (Flaw flaw = 0; flaw < FLAW_COUNT; flaw++)
        note(&evidence->flawed[flaw], sample, sample->outcome.inspection.flaws & 1U << flaw);
}
