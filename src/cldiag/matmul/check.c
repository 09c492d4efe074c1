// Sweeps the shapes on the device, then a few under Oclgrind. Times a kernel that passes, and diagnoses
// one that does not.
#include "cldiag/matmul/check.h"

#include "cldiag/matmul/infer.h"
#include "cldiag/matmul/plan.h"
#include "report/terminal.h"

// In seconds: for one shape of a user's kernel, for the largest shape of all, and for one and all shapes of
// one of ours.
static const double SHAPE_BUDGET = 20, LARGEST_BUDGET = 1.5, BUILTIN_SHAPE_BUDGET = 0.25, BUILTIN_BUDGET = 3;
// For all the shapes that are left once one has failed.
static const double AFTER_FAILURE_BUDGET = 1;

enum { MAX_WORK_AFTER_FAILURE = 1 << 22, MAX_INSPECTED_WORK = 1 << 18 };

#define GAP(...) LIST_PUSH(arena, &check->gaps, arena_printf(arena, __VA_ARGS__))

const char *result_name(Result result)
{
    return result == RESULT_PASS ? "pass" : result == RESULT_FAIL ? "fail" : "skipped";
}

Shape check_reach(const Check *check)
{
    Shape reach = {0};
    for (uint32_t i = 0; i < check->samples.count; i++)
        for (Dim dim = 0; dim < DIM_COUNT && check->samples.items[i]->outcome.result == RESULT_PASS; dim++)
            reach.size[dim] = MAX(reach.size[dim], check->samples.items[i]->trial.shape.size[dim]);
    return reach;
}

static void allow_one_shape(Survey *survey, double seconds)
{
    const Runner *runner = survey->runner;
    survey_allow(survey,
                 runner->recipe.builtin ? MIN(BUILTIN_SHAPE_BUDGET, BUILTIN_BUDGET - runner->busy) : seconds);
}

// Gives the number of shapes that were left out as too slow. Takes the array.
static unsigned sweep(Survey *survey, GArray *plan)
{
    g_autoptr(GArray) shapes = plan;
    unsigned too_slow = 0;
    for (guint i = 0; i < shapes->len; i++) {
        Shape shape = g_array_index(shapes, Shape, i);
        if (!survey->smallest_failing) {
            allow_one_shape(survey, SHAPE_BUDGET);
            too_slow += !survey_probe(survey, shape);
            survey_allow(survey, AFTER_FAILURE_BUDGET);
        } else if (shape_work(shape) <= MAX_WORK_AFTER_FAILURE) {
            survey_probe(survey, shape);
        }
    }
    return too_slow;
}

static void probe_anyway(Survey *survey, Shape shape)
{
    survey->limit = G_MAXDOUBLE;
    survey_probe(survey, shape);
}

static void sweep_device(Check *check, Survey *survey)
{
    Arena *arena = survey->arena;
    const Recipe *recipe = &survey->runner->recipe;
    if (recipe->only_shape.m) {
        probe_anyway(survey, recipe->only_shape);
    } else if (device_is_simulator(check->device)) {
        survey_sweep_simulator(survey);
    } else {
        unsigned too_slow = sweep(survey, plan_small(recipe));
        too_slow += sweep(survey, plan_large(recipe));
        allow_one_shape(survey, LARGEST_BUDGET);
        if (!survey->smallest_failing && !survey_probe(survey, plan_largest(recipe)) && !recipe->builtin)
            GAP("%s, which is large every way, would have taken too long",
                shape_text(plan_largest(recipe)).text);
        if (too_slow)
            GAP("%u of the larger shapes would have taken too long", too_slow);
    }
}

static const Sample *first_skipped(const Samples *samples)
{
    for (uint32_t i = 0; i < samples->count; i++)
        if (samples->items[i]->outcome.result == RESULT_SKIP)
            return samples->items[i];
    return NULL;
}

static void note_gaps(Arena *arena, Check *check)
{
    const Sample *skipped = first_skipped(&check->samples);
    if (skipped)
        GAP("%u shapes could not be run, such as %s: %s", samples_count(&check->samples, RESULT_SKIP),
            shape_text(skipped->trial.shape).text, skipped->outcome.why);
    if (check->device->version < 110)
        GAP("accesses outside the matrices: guard zones need the sub-buffers of OpenCL 1.1");
}

static Runner *open_inspector(Arena *arena, Check *check, const Runner *runner, bool wanted)
{
    Recipe recipe = runner->recipe;
    recipe.binary_path = NULL;
    Device simulator;
    g_autofree char *why = NULL;
    Runner *inspector = NULL;
    const char *obstacle = !wanted                                       ? "--no-oclgrind was given"
                           : !recipe.source                              ? "Oclgrind needs the source"
                           : !oclgrind_device(check->device, &simulator) ? "Oclgrind is not installed"
                                                                         : NULL;
    if (!obstacle && !(inspector = runner_open(&simulator, &recipe, PURPOSE_INSPECT, runner->timeout, &why)))
        obstacle = "Oclgrind cannot build the kernel";
    if (obstacle)
        GAP("races and stray reads that leave these results intact: %s", obstacle);
    return inspector;
}

static void inspect(Check *check, Survey *inspector)
{
    Arena *arena = inspector->arena;
    const Recipe *recipe = &inspector->runner->recipe;
    const Shape last = recipe->only_shape.m ? recipe->only_shape : plan_largest(recipe);
    if (!recipe->only_shape.m)
        survey_sweep_simulator(inspector);
    bool is_glance = runner_glances_at(inspector->runner, last);
    if (!is_glance && shape_work(last) <= MAX_INSPECTED_WORK)
        probe_anyway(inspector, last);
    check->inspected = inspector->samples.count - samples_count(&inspector->samples, RESULT_SKIP);
    if (!check->inspected)
        GAP("races and stray reads that leave these results intact: %s",
            inspector->samples.count ? "Oclgrind cannot finish the kernel" : "too large for Oclgrind");
    if (is_glance && !inspector->smallest_failing)
        probe_anyway(inspector, last);
}

static bool is_worth_timing(const Runner *runner)
{
    const Recipe *recipe = &runner->recipe;
    bool is_yardstick =
        recipe->builtin && g_str_equal(recipe->builtin, "tuned") && recipe->element == ELEMENT_FLOAT;
    return !device_is_simulator(&runner->device) && (!recipe->builtin || is_yardstick);
}

static void judge(Arena *arena, Check *check, Runner *runner, CheckOptions options)
{
    Survey survey = {arena, runner, check->kernel};
    sweep_device(check, &survey);
    check->samples = survey.samples;
    if (samples_count(&survey.samples, RESULT_SKIP) == survey.samples.count) {
        check->reason = survey.samples.count ? survey.samples.items[0]->outcome.why
                                             : "its smallest shape is too large for the device";
        return;
    }

    g_autoptr(Runner) simulator =
        runner->recipe.builtin ? NULL : open_inspector(arena, check, runner, options.oclgrind);
    Survey inspector = {arena, simulator, arena_printf(arena, "%s under Oclgrind", check->kernel)};
    if (simulator && !survey.smallest_failing)
        inspect(check, &inspector);
    if (!survey.smallest_failing && !inspector.smallest_failing && options.timing && is_worth_timing(runner))
        check->speed = speed_measure(&survey);

    Survey *failed = survey.smallest_failing ? &survey : inspector.smallest_failing ? &inspector : NULL;
    check->result = failed ? RESULT_FAIL : RESULT_PASS;
    if (failed) {
        check->diagnosis = diagnose(failed, simulator ? &inspector : NULL);
        check->command = recipe_command(arena, &runner->recipe, check->diagnosis.smallest->trial.shape,
                                        check->device->index);
    }
    check->samples = survey.samples;
    note_gaps(arena, check);
}

static const char *missing_feature(const Device *device, const Recipe *recipe)
{
    if (*device->failure)
        return device->failure;
    if (recipe->element == ELEMENT_DOUBLE && !device->double_width)
        return "the device has no double precision";
    return g_strcmp0(recipe->builtin, "slices") == 0 && device->version < 110
               ? "the device has no sub-buffers"
               : NULL;
}

// Opens a runner whose recipe is complete, or gives the check a reason.
static Runner *prepare(Arena *arena, Check *check, const Recipe *recipe, int timeout)
{
    if ((check->reason = missing_feature(check->device, recipe)))
        return NULL;
    progress_show("%s: building", check->kernel);
    g_autofree char *why = NULL;
    g_autoptr(Runner) runner = runner_open(check->device, recipe, PURPOSE_CHECK, timeout, &why);
    if (!runner) {
        check->reason = arena_printf(arena, "%s", why);
        return NULL;
    }
    if (!recipe->builtin) {
        check->kernel = arena_printf(arena, "%s", runner->signature.name);
        Inference inference = infer_flags(arena, runner);
        check->from_binary = runner->from_binary;
        check->inferred = inference.flags;
        check->reason = inference.error;
        check->element = runner->recipe.element;
    }
    if (!check->reason && !g_str_equal(runner->recipe.launch.local, recipe->launch.local))
        runner_restart(runner);
    return check->reason ? NULL : g_steal_pointer(&runner);
}

Check check_kernel(Arena *arena, const Device *device, const Recipe *recipe, CheckOptions options)
{
    const char *file = recipe->path ? recipe->path : recipe->binary_path;
    Check check = {device, recipe->builtin ? recipe->builtin : file, recipe->element, RESULT_SKIP,
                   .inferred = ""};
    g_autoptr(Runner) runner = prepare(arena, &check, recipe, options.timeout);
    if (runner)
        judge(arena, &check, runner, options);
    progress_clear();
    return check;
}
