// Sweeps the shapes on the device, then a few under Oclgrind and the sanitizer; each again with the
// parameters varied. Times a kernel that passes, and diagnoses one that does not.
#include "cldiag/matmul/check.h"

#include "cldiag/matmul/diagnose/parameters.h"
#include "cldiag/matmul/run/infer.h"
#include "cldiag/matmul/run/plan.h"
#include "report/terminal.h"

// In seconds: for one shape of a user's kernel, for the largest shape of all, and for one and all shapes of
// one of ours.
static const double SHAPE_BUDGET = 20, LARGEST_BUDGET = 1.5, BUILTIN_SHAPE_BUDGET = 0.25, BUILTIN_BUDGET = 3;
// For all the shapes that are left once one has failed.
static const double AFTER_FAILURE_BUDGET = 1;

// For all the shapes under the sanitizer.
static const double SANITIZER_BUDGET = 0.5;

enum {
    SANITIZER_STEP = 7,
    MAX_WORK_AFTER_FAILURE = 1 << 22,
    MAX_INSPECTED_WORK = 1 << 18,
    LARGE_TILE_WORK = 1 << 17,
    MAX_SANITIZED_WORK = 1 << 20
};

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

static void allow_one_shape(Sweep *sweep, double seconds)
{
    const Runner *runner = sweep->runner;
    sweep_allow(sweep,
                runner->spec.builtin ? MIN(BUILTIN_SHAPE_BUDGET, BUILTIN_BUDGET - runner->busy) : seconds);
}

// Gives the number of shapes that were left out as too slow. Takes the array.
static unsigned probe_all(Sweep *sweep, GArray *plan)
{
    g_autoptr(GArray) shapes = plan;
    unsigned too_slow = 0;
    for (guint i = 0; i < shapes->len; i++) {
        Shape shape = g_array_index(shapes, Shape, i);
        if (!sweep->smallest_failing) {
            allow_one_shape(sweep, SHAPE_BUDGET);
            too_slow += !sweep_probe(sweep, shape);
            sweep_allow(sweep, AFTER_FAILURE_BUDGET);
        } else if (shape_work(shape) <= MAX_WORK_AFTER_FAILURE) {
            sweep_probe(sweep, shape);
        }
    }
    return too_slow;
}

static void probe_anyway(Sweep *sweep, Shape shape)
{
    sweep->limit = G_MAXDOUBLE;
    sweep_probe(sweep, shape);
}

static void sweep_device(Check *check, Sweep *sweep)
{
    Arena *arena = sweep->arena;
    const KernelSpec *spec = &sweep->runner->spec;
    if (spec->only_shape.m) {
        probe_anyway(sweep, spec->only_shape);
    } else if (device_is_simulator(check->device)) {
        sweep_simulator(sweep);
    } else {
        unsigned too_slow = probe_all(sweep, plan_small(spec));
        too_slow += probe_all(sweep, plan_large(spec));
        allow_one_shape(sweep, LARGEST_BUDGET);
        if (!sweep->smallest_failing && !sweep_probe(sweep, plan_largest(spec)) && !spec->builtin)
            GAP("%s, which is large every way, would have taken too long",
                shape_text(plan_largest(spec)).text);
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

// Oclgrind or the sanitizer. It is opened when it is first needed.
typedef struct {
    Sweep sweep;          // its runner is NULL until then
    const char *obstacle; // why it has checked nothing, or NULL
} Inspector;

typedef struct {
    Check *check;
    Sweep device;
    Inspector oclgrind, sanitizer;
} Stages;

// Oclgrind takes seconds to seek uninitialized values in one such tile. A kernel that claims only whole tiles
// has no edge to leave unfilled, so that is done only to explain a failure.
static bool has_large_tiles(const KernelSpec *spec)
{
    return shape_work(spec->multiple) >= LARGE_TILE_WORK;
}

static bool open_inspector(Stages *stages, Inspector *inspector)
{
    const Runner *runner = stages->device.runner;
    const bool is_oclgrind = inspector == &stages->oclgrind;
    if (inspector->obstacle || inspector->sweep.runner)
        return inspector->sweep.runner;
    Arena *arena = stages->device.arena;
    KernelSpec spec = runner->spec;
    spec.binary_path = NULL;
    spec.skips_uninitialized = !stages->device.smallest_failing && has_large_tiles(&spec);
    Device device = runner->device;
    if (is_oclgrind && !oclgrind_device(&runner->device, &device)) {
        inspector->obstacle = "Oclgrind is not installed";
        return false;
    }
    g_autofree char *why = NULL;
    const char *name = is_oclgrind ? "Oclgrind" : "the sanitizer";
    inspector->sweep =
        (Sweep){arena,
                runner_open(&device, &spec, runner->from_binary ? NULL : &runner->signature,
                            is_oclgrind ? PURPOSE_OCLGRIND : PURPOSE_SANITIZE, runner->timeout, &why),
                arena_printf(arena, "%s under %s", stages->check->kernel, name), spec.form};
    if (!inspector->sweep.runner)
        inspector->obstacle = arena_printf(arena, "%s cannot build the kernel", name);
    return inspector->sweep.runner;
}

static unsigned count_run(const Sweep *sweep)
{
    return sweep->samples.count - samples_count(&sweep->samples, RESULT_SKIP);
}

static void sweep_oclgrind(Stages *stages)
{
    Sweep *sweep = &stages->oclgrind.sweep;
    const KernelSpec *spec = &sweep->runner->spec;
    const Shape last = spec->only_shape.m ? spec->only_shape : plan_largest(spec);
    if (!spec->only_shape.m)
        sweep_simulator(sweep);
    bool is_partial = runner_cuts_short(sweep->runner, last);
    if (!is_partial && shape_work(last) <= MAX_INSPECTED_WORK)
        probe_anyway(sweep, last);
    stages->check->inspected = count_run(sweep);
    if (!stages->check->inspected)
        stages->oclgrind.obstacle =
            sweep->samples.count ? "Oclgrind cannot finish the kernel" : "too large for Oclgrind";
    if (is_partial && !sweep->smallest_failing)
        probe_anyway(sweep, last);
}

// Takes the device's shapes in several passes, so that any budget gets some of every size.
static void sweep_sanitizer(Stages *stages)
{
    Sweep *sweep = &stages->sanitizer.sweep;
    const Samples *shapes = &stages->device.samples;
    probe_anyway(sweep, shapes->items[0]->trial.shape); // which also builds the checked kernel
    if (!count_run(sweep))
        stages->sanitizer.obstacle = arena_printf(sweep->arena, "the sanitizer cannot check the kernel: %s",
                                                  sweep->samples.items[0]->outcome.why);

    sweep_allow(sweep, SANITIZER_BUDGET);
    for (uint32_t pass = 0; pass < SANITIZER_STEP && !stages->sanitizer.obstacle; pass++)
        for (uint32_t i = pass; i < shapes->count && !sweep->smallest_failing; i += SANITIZER_STEP)
            if (shapes->items[i]->outcome.result == RESULT_PASS &&
                shape_work(shapes->items[i]->trial.shape) <= MAX_SANITIZED_WORK)
                sweep_probe(sweep, shapes->items[i]->trial.shape);
    stages->check->sanitized = count_run(sweep);
}

// The one that helps to explain a failure on the device, or NULL.
static Sweep *helping_inspector(Stages *stages)
{
    return open_inspector(stages, &stages->oclgrind)    ? &stages->oclgrind.sweep
           : open_inspector(stages, &stages->sanitizer) ? &stages->sanitizer.sweep
                                                        : NULL;
}

static void note_inspectors(Arena *arena, const Stages *stages)
{
    Check *check = stages->check;
    const Runner *runner = stages->sanitizer.sweep.runner;
    const char *oclgrind = stages->oclgrind.obstacle, *sanitizer = stages->sanitizer.obstacle;
    if (oclgrind && sanitizer)
        GAP("races and stray reads that leave these results intact: %s, and %s", oclgrind, sanitizer);
    if (oclgrind && !sanitizer && runner && *runner->unchecked)
        GAP("part of what the sanitizer seeks: %s", runner->unchecked);
    if (oclgrind && !sanitizer)
        GAP("uninitialized values that leave these results intact: %s", oclgrind);
    if (!oclgrind && check->result == RESULT_PASS && has_large_tiles(&stages->device.runner->spec))
        GAP("uninitialized values that leave these results intact: its tiles are too large for Oclgrind");
}

static bool is_worth_timing(const Runner *runner)
{
    const KernelSpec *spec = &runner->spec;
    bool is_yardstick =
        spec->builtin && g_str_equal(spec->builtin, "tuned") && spec->types.arithmetic == ELEMENT_FLOAT;
    return !device_is_simulator(&runner->device) && (!spec->builtin || is_yardstick);
}

// BLAS lets C be uninitialized where beta is 0, but many kernels that work well never promised that.
static const char *try_uninitialized_c(const Sweep *sweep)
{
    Runner *runner = sweep->runner;
    Trial trial = sweep->samples.items[0]->trial;
    if (!spec_varies(&runner->spec, PARAM_BETA) || !trial.fill.finite_c || trial.fill.zero_c)
        return NULL;
    trial.fill.finite_c = false;
    return runner_try(runner, trial).errors.wrong
               ? "With beta = 0 it still reads C, so a NaN that was there stays. That is a fault if the host "
                 "leaves C uninitialized, as BLAS allows: to fail such a kernel, add --uninitialized."
               : NULL;
}

// The first stage that fails in the plain form, or NULL. A race is found here before it can be blamed on a
// parameter.
static Sweep *find_plain_failure(Stages *stages)
{
    if (stages->device.smallest_failing)
        return &stages->device;
    if (open_inspector(stages, &stages->oclgrind))
        sweep_oclgrind(stages);
    if (stages->oclgrind.sweep.smallest_failing)
        return &stages->oclgrind.sweep;
    // A CPU takes seconds to compile the checked kernel, and would add little to what Oclgrind has seen.
    const bool is_covered = stages->check->inspected && stages->check->device->type & CL_DEVICE_TYPE_CPU;
    if (!is_covered && open_inspector(stages, &stages->sanitizer))
        sweep_sanitizer(stages);
    return stages->sanitizer.sweep.smallest_failing ? &stages->sanitizer.sweep : NULL;
}

// Gives a diagnosis with no sample where nothing fails.
static Diagnosis find_fault(Arena *arena, Stages *stages)
{
    Check *check = stages->check;
    Lines names = {0};
    for (Param param = 0; param < PARAM_COUNT; param++)
        if (spec_varies(&stages->device.runner->spec, param))
            LIST_PUSH(arena, &names, param_name(param));
    Sweep *failed = find_plain_failure(stages);
    if (failed && names.count)
        GAP("other values of %s: the kernel is wrong with their plainest", lines_join(arena, &names, ", "));
    if (failed)
        return diagnose(failed, failed == &stages->device ? helping_inspector(stages) : failed, NULL);

    Diagnosis diagnosis = diagnose_parameters(&stages->device, helping_inspector(stages));
    Sweep *const inspectors[] = {&stages->oclgrind.sweep, &stages->sanitizer.sweep};
    for (size_t i = 0; i < G_N_ELEMENTS(inspectors) && !diagnosis.smallest; i++)
        if (inspectors[i]->runner)
            diagnosis = diagnose_parameters(inspectors[i], inspectors[i]);
    check->varied = names;
    check->varied_trials = stages->device.varied_trials;
    return diagnosis;
}

static Stages plan_stages(Arena *arena, Check *check, Runner *runner, CheckOptions options)
{
    const KernelSpec *spec = &runner->spec;
    Stages stages = {check, {arena, runner, check->kernel, spec->form}};
    stages.oclgrind.obstacle = !options.oclgrind || spec->builtin ? "--no-oclgrind was given"
                               : !spec->source                    ? "Oclgrind needs the source"
                                                                  : NULL;
    stages.sanitizer.obstacle = !options.sanitizer || spec->builtin  ? "--no-sanitizer was given"
                                : !spec->source                      ? "the sanitizer needs the source"
                                : device_is_simulator(check->device) ? "the sanitizer needs a real device"
                                                                     : NULL;
    return stages;
}

// The checked kernel takes seconds to compile, on one core. That can go on during the device's own sweep.
static void warm_sanitizer(Stages *stages)
{
    const Runner *runner = stages->device.runner;
    const bool has_oclgrind = !stages->oclgrind.obstacle && oclgrind_device(&runner->device, &(Device){0});
    if (!(has_oclgrind && runner->device.type & CL_DEVICE_TYPE_CPU) &&
        open_inspector(stages, &stages->sanitizer))
        runner_warm(stages->sanitizer.sweep.runner, runner->spec.only_shape.m
                                                        ? runner->spec.only_shape
                                                        : spec_round_shape(&runner->spec, SHAPE(32, 32, 32)));
}

static void judge(Arena *arena, Stages *stages, CheckOptions options)
{
    Check *check = stages->check;
    Sweep *sweep = &stages->device;
    const Runner *runner = sweep->runner;
    warm_sanitizer(stages);
    sweep_device(check, sweep);
    check->samples = sweep->samples;
    if (!count_run(sweep)) {
        check->reason = sweep->samples.count ? sweep->samples.items[0]->outcome.why
                                             : "its smallest shape is too large for the device";
        return;
    }

    check->diagnosis = find_fault(arena, stages);
    if (!check->diagnosis.smallest && options.timing && is_worth_timing(runner)) {
        check->speed = speed_measure(sweep);
        if (sweep->smallest_failing)
            check->diagnosis = diagnose(sweep, helping_inspector(stages), NULL);
    }
    check->result = check->diagnosis.smallest ? RESULT_FAIL : RESULT_PASS;
    if (check->result == RESULT_FAIL)
        check->command =
            spec_command(arena, &runner->spec, check->diagnosis.smallest->trial.shape, check->device->index);
    else
        check->caution = try_uninitialized_c(sweep);
    check->samples = sweep->samples;
    if (!runner->spec.builtin)
        note_inspectors(arena, stages);
    note_gaps(arena, check);
}

static const char *missing_feature(const Device *device, const KernelSpec *spec)
{
    if (*device->failure)
        return device->failure;
    if (spec->types.arithmetic == ELEMENT_DOUBLE && !device->double_width)
        return "the device has no double precision";
    return g_strcmp0(spec->builtin, "slices") == 0 && device->version < 110 ? "the device has no sub-buffers"
                                                                            : NULL;
}

// Opens a runner whose spec is complete, or gives the check a reason.
static Runner *prepare(Arena *arena, Check *check, const KernelSpec *spec, int timeout)
{
    if ((check->reason = missing_feature(check->device, spec)))
        return NULL;
    progress_show("%s: building", check->kernel);
    g_autofree char *why = NULL;
    g_autoptr(Runner) runner = runner_open(check->device, spec, NULL, PURPOSE_CHECK, timeout, &why);
    if (!runner) {
        check->reason = arena_printf(arena, "%s", why);
        return NULL;
    }
    if (!spec->builtin) {
        check->kernel = arena_printf(arena, "%s", runner->signature.name);
        Inference inference = infer_flags(arena, runner);
        check->from_binary = runner->from_binary;
        check->inferred = inference.flags;
        check->reason = inference.error;
        check->types = runner->spec.types;
        if (inference.held)
            GAP("other values than these, which were held: %s", inference.held);
    }
    if (!check->reason && !g_str_equal(runner->spec.launch.local, spec->launch.local))
        runner_restart(runner);
    return check->reason ? NULL : g_steal_pointer(&runner);
}

Check check_kernel(Arena *arena, const Device *device, const KernelSpec *spec, CheckOptions options)
{
    const char *file = spec->path ? spec->path : spec->binary_path;
    Check check = {device, spec->builtin ? spec->builtin : file, spec->types, RESULT_SKIP, .inferred = ""};
    g_autoptr(Runner) runner = prepare(arena, &check, spec, options.timeout);
    if (runner) {
        Stages stages = plan_stages(arena, &check, runner, options);
        judge(arena, &stages, options);
        g_clear_pointer(&stages.oclgrind.sweep.runner, runner_close);
        g_clear_pointer(&stages.sanitizer.sweep.runner, runner_close);
    }
    progress_clear();
    return check;
}
