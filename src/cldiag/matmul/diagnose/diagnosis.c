// Shrinks the failure, finds its condition, examines a few telling shapes, and names the causes.
#include "cldiag/matmul/diagnose/diagnosis.h"

#include "cldiag/matmul/diagnose/challenge.h"

#include <math.h>

// In seconds.
static const double SHRINK_BUDGET = 2, CONDITION_BUDGET = 3, INSPECTION_BUDGET = 1.5;

enum { TELLING_SIDE = 28, MAX_INSPECTED_WORK = 1 << 19 };

// Whether one side could be mistaken for another, or for another rounded up to a tile.
static bool has_lookalikes(Shape shape)
{
    for (Dim dim = 0; dim < DIM_COUNT; dim++)
        for (int tile = 1; tile <= 64; tile *= 2) {
            int64_t rounded = round_up(shape.size[dim], tile);
            if (rounded == shape.size[(dim + 1) % DIM_COUNT] || rounded == shape.size[(dim + 2) % DIM_COUNT])
                return true;
        }
    return false;
}

// Lower for a shape that tells more: about two tiles each way, sides unlike, and results to look at.
static double example_cost(const Sample *sample)
{
    const Shape shape = sample->trial.shape;
    double score = sample->outcome.errors.wrong ? 0 : sample->outcome.ending == ENDING_FINISHED ? 4 : 100;
    for (Dim dim = 0; dim < DIM_COUNT; dim++)
        score += fabs(log2((double)shape.size[dim] / TELLING_SIDE));
    return score + 3 * has_lookalikes(shape);
}

// The most telling sample among those that fail and break just these clauses.
static const Sample *choose_example(const Sweep *sweep, const Condition *condition, unsigned broken)
{
    const Sample *best = NULL;
    for (uint32_t i = 0; i < sweep->samples.count; i++) {
        const Sample *sample = sweep->samples.items[i];
        if (sample->outcome.result == RESULT_FAIL &&
            condition_broken(condition, sample->trial.shape) == broken &&
            (!best || example_cost(sample) < example_cost(best)))
            best = sample;
    }
    return best;
}

// One for each clause, one for what the clauses leave unexplained, and the smallest.
static Samples choose_examples(const Sweep *sweep, const Condition *condition)
{
    Samples examples = {0};
    for (int i = 0; i <= condition->count; i++) {
        const Sample *sample = choose_example(sweep, condition, i < condition->count ? 1U << i : 0);
        if (sample && sample != sweep->smallest_failing)
            LIST_PUSH(sweep->arena, &examples, sample);
    }
    LIST_PUSH(sweep->arena, &examples, sweep->smallest_failing);
    return examples;
}

// Runs a failing shape under the inspector, unless it would only hang again, or be refused, or take too long.
static const Sample *inspect(Sweep *inspector, const Sample *example)
{
    Shape tiles = example->trial.shape;
    for (Dim dim = 0; dim < DIM_COUNT; dim++)
        tiles.size[dim] = (int)round_up(tiles.size[dim], 8);
    bool is_short = example->outcome.ending != ENDING_HUNG && shape_work(tiles) <= MAX_INSPECTED_WORK;
    bool can_run = is_short || runner_cuts_short(inspector->runner, example->trial.shape);
    return can_run && example->outcome.ending != ENDING_REFUSED ? sweep_probe(inspector, example->trial.shape)
                                                                : NULL;
}

// A map that is partly right says more than one that is all wrong.
static ErrorMap draw_map(Sweep *sweep, const Samples *examples)
{
    const Sample *chosen = NULL;
    for (uint32_t i = 0; i < examples->count; i++) {
        const Sample *sample = examples->items[i];
        size_t wrong = sample->outcome.errors.wrong;
        if (wrong && !chosen)
            chosen = sample;
        if (wrong &&
            wrong < shape_elements(sample->trial.shape, MATRIX_C) * form_batch(&sample->trial.form) &&
            sample != sweep->smallest_failing) {
            chosen = sample;
            break;
        }
    }
    bool drawable = chosen && runner_predict(sweep->runner, chosen->trial.shape) < SHRINK_BUDGET &&
                    runner_try(sweep->runner, chosen->trial).errors.wrong;
    return drawable ? map_draw(sweep->arena, &sweep->runner->problem) : (ErrorMap){0};
}

static const char *premise(const Evidence *evidence, const KernelSpec *spec)
{
    static const char *const on_values[] = {
        [VALUES_SIGN] = "no element is negative",
        [VALUES_ZERO] = "no element is zero",
        [VALUES_FRACTION] = "the elements are whole numbers",
        [VALUES_PRECISION] = "the values need few bits",
        [VALUES_RANGE] = "the values are of moderate size",
    };
    if (!evidence->needs_zeros || !evidence->zeros_suffice)
        return on_values[evidence->values];
    if (evidence->misscaled)
        return evidence->factors.of_c == 1 ? "beta is 1 or C starts as zeros" : "C starts as zeros";
    return spec->uninitialized && spec_varies(spec, PARAM_BETA) ? "beta is not 0 or C starts as numbers"
                                                                : "C starts as zeros";
}

// A kernel that takes one matrix's parameter for another's is right where the two are equal. Until they are
// varied, that looks like a condition on the sizes, or like one offset of 0.
static const char *name_mixed_parameters(const Sweep *sweep, const Evidence *evidence, const char *condition)
{
    Arena *arena = sweep->arena;
    g_autoptr(GString) text = g_string_new(condition);
    for (Matrix matrix = 0; matrix < MATRIX_COUNT && evidence->misindexed; matrix++) {
        const Param kind = evidence->layout.matrices[matrix].field;
        const Matrix other = evidence->layout.matrices[matrix].source;
        if (!kind || other == MATRIX_COUNT)
            continue;
        const char *equal =
            arena_printf(arena, "%s equals %s", param_name(kind + matrix), param_name(kind + other));
        // Two strides are equal where the sides of the third matrix are.
        const Matrix third = MATRIX_A + MATRIX_B + MATRIX_C - matrix - other;
        const Dim x = kind == PARAM_LD ? form_width(&sweep->form, matrix) : matrix_rows(third);
        const Dim y = kind == PARAM_LD ? form_width(&sweep->form, other) : matrix_columns(third);
        if (kind != PARAM_OFFSET)
            g_string_replace(
                text, arena_printf(arena, "%c equals %c", dim_letter(MIN(x, y)), dim_letter(MAX(x, y))),
                equal, 0);
        for (int i = 0; i < 2 && kind != PARAM_LD; i++) {
            const Param param = kind + (i ? other : matrix);
            g_string_replace(text,
                             arena_printf(arena, "%s %s %s", param_name(param),
                                          kind == PARAM_OFFSET ? "is" : "equals",
                                          observe_plain_value(arena, &sweep->form, param)),
                             equal, 0);
        }
    }
    return arena_printf(arena, "%s", text->str);
}

static const char *word_clause(const Sweep *sweep, const Condition *condition, const Evidence *evidence,
                               const char *of_params)
{
    Arena *arena = sweep->arena;
    const char *of_data = premise(evidence, &sweep->runner->spec), *clause = of_params;
    if (condition->complete && condition->count)
        clause = arena_printf(arena, "%s, or when %s", clause, condition_text(arena, condition));
    else if (samples_count(&sweep->samples, RESULT_PASS) && !of_data)
        clause = arena_printf(arena, "%s, or on some shapes", clause);
    return name_mixed_parameters(sweep, evidence,
                                 of_data ? arena_printf(arena, "%s, or when %s", clause, of_data) : clause);
}

static const char *word_condition(const Sweep *sweep, const Condition *condition, const Evidence *evidence)
{
    Arena *arena = sweep->arena;
    const char *of_shapes = name_mixed_parameters(sweep, evidence, condition_text(arena, condition)),
               *of_data = premise(evidence, &sweep->runner->spec);
    if (condition->complete && condition->count)
        return arena_printf(arena, "Right only when %s%s%s.", of_shapes, of_data ? ", or when " : "",
                            of_data ? of_data : "");
    if (of_data)
        return arena_printf(arena, "Right only when %s.", of_data);
    if (condition->count)
        return arena_printf(arena, "Right only when %s, and not always then.", of_shapes);
    if (sweep->runner->spec.only_shape.m)
        return "Wrong at the shape given.";
    return samples_count(&sweep->samples, RESULT_PASS)
               ? "No condition was found that separates the passing shapes from the failing ones."
               : "Wrong at every shape tried.";
}

static Condition narrow_down(Sweep *sweep)
{
    if (sweep->runner->spec.only_shape.m)
        return (Condition){0};
    // A limit takes two shapes to pin down, however slow they are.
    sweep_allow(sweep,
                SHRINK_BUDGET + 2 * runner_predict(sweep->runner, sweep->smallest_failing->trial.shape));
    sweep_shrink(sweep);
    sweep->limit += CONDITION_BUDGET;
    Condition condition = challenge_condition(sweep);
    sweep_shrink(sweep);
    return condition;
}

static bool explains(const Condition *condition, const Samples *samples)
{
    for (uint32_t i = 0; i < samples->count; i++)
        if (samples->items[i]->outcome.result == RESULT_FAIL &&
            !condition_broken(condition, samples->items[i]->trial.shape))
            return false;
    return condition->complete;
}

// The condition for what the inspector finds at the smallest failing shape, if that covers every failure.
static Condition ask_inspector(const Sweep *failed, Sweep *inspector)
{
    sweep_allow(inspector, INSPECTION_BUDGET);
    inspect(inspector, failed->smallest_failing);
    // A race may show on the device only at sizes that are too large to inspect.
    if (!inspector->samples.count ||
        runner_cuts_short(inspector->runner, failed->smallest_failing->trial.shape))
        sweep_simulator(inspector);
    Condition condition = inspector->smallest_failing ? narrow_down(inspector) : (Condition){0};
    return explains(&condition, &failed->samples) ? condition : (Condition){0};
}

// Undefined behaviour passes on some shapes by luck, which blurs the device's condition, and a large shape
// leaves little time to find it. In both cases the inspector may do better.
static Condition find_condition(Sweep *failed, Sweep *inspector)
{
    if (!inspector || inspector == failed || !samples_count(&failed->samples, RESULT_PASS))
        return narrow_down(failed);
    bool is_slow = sweep_failure_is_slow(failed);
    Condition first = is_slow ? ask_inspector(failed, inspector) : narrow_down(failed);
    if (first.complete)
        return first;
    Condition second = is_slow ? narrow_down(failed) : ask_inspector(failed, inspector);
    return second.complete || is_slow ? second : first;
}

static Evidence gather_evidence(Sweep *failed, Sweep *inspector, const Samples *examples)
{
    Evidence evidence = {0};
    for (uint32_t i = 0; i < examples->count; i++)
        evidence_examine(&evidence, failed, examples->items[i]);
    evidence_try_layouts(&evidence, failed, examples->items[0]);
    if (!inspector)
        return evidence;
    if (inspector->smallest_failing)
        evidence_add_inspection(&evidence, inspector->smallest_failing);
    sweep_allow(inspector, INSPECTION_BUDGET);
    for (uint32_t i = examples->count; i-- > 0;) {
        const Sample *sample = inspect(inspector, examples->items[i]);
        if (sample)
            evidence_add_inspection(&evidence, sample);
        const Trial *trial = &examples->items[i]->trial;
        if (sample && sample->outcome.simulated_right && trial->data == sample->trial.data &&
            trial->round == sample->trial.round)
            evidence.right_in_simulator = sample;
    }
    if (inspector->smallest_failing || evidence.varies)
        evidence.right_in_simulator = NULL;
    return evidence;
}

Diagnosis diagnose(Sweep *failed, Sweep *inspector, const char *of_params)
{
    Arena *arena = failed->arena;
    const Runner *runner = failed->runner;
    const Condition condition = find_condition(failed, inspector);
    const Samples examples = choose_examples(failed, &condition);
    const Evidence evidence = gather_evidence(failed, inspector, &examples);
    const Sample *smallest = failed->smallest_failing,
                 *flawed = inspector ? inspector->smallest_failing : NULL;
    const char *clause = of_params ? word_clause(failed, &condition, &evidence, of_params) : NULL;
    return (Diagnosis){
        .smallest =
            flawed && shape_compare(flawed->trial.shape, smallest->trial.shape) < 0 ? flawed : smallest,
        .found_by = failed != inspector                   ? FOUND_BY_DEVICE
                    : runner->purpose == PURPOSE_SANITIZE ? FOUND_BY_SANITIZER
                                                          : FOUND_BY_OCLGRIND,
        .condition = clause ? arena_printf(arena, "Right only when %s.", clause)
                            : word_condition(failed, &condition, &evidence),
        .clause = clause,
        .causes = causes_find(
            &(Facts){arena, &runner->spec, &runner->signature, &failed->form, &condition, &evidence}),
        .observations = observe_evidence(arena, &evidence, &runner->spec),
        .map = draw_map(failed, &examples),
    };
}
