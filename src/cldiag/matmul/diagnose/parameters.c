// Takes one fault at a time. It resets each parameter that the failure does not need, finds which values of
// the others pass, and diagnoses the shapes in that form. Then it holds the parameter to blame, and looks on.
#include "cldiag/matmul/diagnose/parameters.h"

#include <math.h>
#include <string.h>

enum { MAX_FAULTS = 8, SEED_SHAPES = 100, MAX_SEED_WORK = 1 << 18, MAX_ALIGNMENT = 16, ESCAPE_SHAPES = 12 };

static const double SEED_BUDGET = 0.5, ALL_FAULTS_BUDGET = 5; // seconds

// A wrong kernel can be right by chance on a tiny shape, so a pass has to hold on other data too.
static bool fails_in(Sweep *sweep, const Sample **sample, Form form)
{
    Trial trial = (*sample)->trial;
    trial.form = form;
    const int rounds = shape_work(trial.shape) <= 128 && !device_is_simulator(&sweep->runner->device) ? 4 : 1;
    for (int i = 0; i < rounds; i++, trial.round++) {
        Outcome outcome = runner_try(sweep->runner, trial);
        if (outcome.result == RESULT_FAIL) {
            *sample = arena_copy(sweep->arena, &(Sample){trial, outcome}, sizeof(Sample));
            return true;
        }
    }
    return false;
}

// The same failure, with as few parameters changed as can be, and those to their most telling values.
static const Sample *simplify(Sweep *sweep, const Sample *sample)
{
    for (unsigned before = 0; before != form_changes(&sample->trial.form);) {
        before = form_changes(&sample->trial.form);
        for (Param param = PARAM_COUNT; param-- > 0;) {
            Form form = sample->trial.form;
            form.change[param] = 0;
            if (sample->trial.form.change[param])
                fails_in(sweep, &sample, form);
        }
    }
    for (Param param = 0; param < PARAM_COUNT; param++) {
        int changes[MAX_CHANGES];
        spec_changes(&sweep->runner->spec, param, changes);
        Form form = sample->trial.form;
        if (form.change[param] && form.change[param] != changes[0]) {
            form.change[param] = changes[0];
            fails_in(sweep, &sample, form);
        }
    }
    return sample;
}

typedef struct {
    double value;
    bool passes;
} Value;

// A short way to say just which of these values pass, or NULL.
static const char *describe_values(Arena *arena, const Value *values, int count)
{
    bool by_sign = true;
    for (int i = 0; i < count; i++)
        by_sign &= values[i].passes == (values[i].value >= 0);
    for (int step = 1; step <= MAX_ALIGNMENT; step *= 2) {
        bool fits = true;
        for (int i = 0; i < count; i++)
            fits &= values[i].passes == (fmod(values[i].value, step) == 0);
        if (fits)
            return step == 1 ? "a whole number" : arena_printf(arena, "a multiple of %d", step);
    }
    return by_sign ? "not negative" : NULL;
}

// "ldb equals N", "ldb is a multiple of 4" or "beta is 0 or 1": the values with which this failure goes away.
static const char *passing_values(Sweep *sweep, const Sample *sample, Param param)
{
    Arena *arena = sweep->arena;
    const Shape shape = sample->trial.shape;
    int changes[1 + MAX_CHANGES] = {0};
    const int count = 1 + spec_changes(&sweep->runner->spec, param, changes + 1);
    Value values[1 + MAX_CHANGES];
    Form form = sample->trial.form;
    form.change[param] = 0;
    const char *plain = observe_plain_value(arena, &form, param), *others = "";
    for (int i = 0; i < count; i++) {
        form.change[param] = changes[i];
        values[i] = (Value){form_value(&form, shape, param),
                            i == 0 || !fails_in(sweep, &(const Sample *){sample}, form)};
        if (i && values[i].passes)
            others = param >= PARAM_LD && !g_ascii_isdigit(*plain)
                         ? arena_printf(arena, "%s or %s+%d", others, plain, changes[i])
                         : arena_printf(arena, "%s or %g", others, values[i].value);
    }
    const char *kind = *others ? describe_values(arena, values, count) : NULL;
    if (kind)
        return arena_printf(arena, "%s is %s", param_name(param), kind);
    return arena_printf(arena, "%s %s %s%s", param_name(param), g_ascii_isdigit(*plain) ? "is" : "equals",
                        plain, others);
}

// Whether the failures go away once this parameter changes too: they are on the path for its plain value.
// A side of 1 would hide them by chance.
static bool is_escape(Sweep *sweep, Param param)
{
    int changes[MAX_CHANGES], tried = 0;
    const int count = spec_changes(&sweep->runner->spec, param, changes);
    for (uint32_t i = sweep->samples.count; i-- > 0 && tried < ESCAPE_SHAPES;) {
        const Sample *sample = sweep->samples.items[i];
        const Shape shape = sample->trial.shape;
        if (sample->outcome.result != RESULT_FAIL || MIN(shape.m, MIN(shape.k, shape.n)) == 1)
            continue;
        Form form = sweep->form;
        form.change[param] = changes[tried++ % count];
        if (fails_in(sweep, &sample, form))
            return false;
    }
    return tried;
}

static Diagnosis diagnose_form(Sweep *plain, const Sweep *inspector, const Sample *sample)
{
    Arena *arena = plain->arena;
    const Form form = sample->trial.form;
    Lines alternatives = {0};
    for (Param param = 0; param < PARAM_COUNT; param++)
        if (form.change[param])
            LIST_PUSH(arena, &alternatives, passing_values(plain, sample, param));

    Sweep sweep = {arena, plain->runner, plain->title, form};
    sweep_record(&sweep, sample->trial, sample->outcome);
    sweep_allow(&sweep, SEED_BUDGET);
    for (uint32_t i = 0; i < plain->samples.count; i += 1 + plain->samples.count / SEED_SHAPES)
        if (shape_work(plain->samples.items[i]->trial.shape) <= MAX_SEED_WORK)
            sweep_probe(&sweep, plain->samples.items[i]->trial.shape);
    for (Param param = 0; param < PARAM_LD && inspector != plain; param++)
        if (spec_varies(&plain->runner->spec, param) && !form.change[param] && is_escape(&sweep, param))
            LIST_PUSH(arena, &alternatives,
                      arena_printf(arena, "%s is not %s", param_name(param),
                                   observe_plain_value(arena, &form, param)));
    Sweep simulated = {arena, inspector ? inspector->runner : NULL, plain->title, form};
    return diagnose(&sweep,
                    inspector == plain ? &sweep
                    : inspector        ? &simulated
                                       : NULL,
                    lines_join(arena, &alternatives, " or "));
}

static void merge(Arena *arena, Diagnosis *all, const Diagnosis *more)
{
    const uint32_t known = all->causes.count;
    if (!strstr(all->clause, more->clause))
        all->clause = arena_printf(arena, "%s; and only when %s", all->clause, more->clause);
    for (uint32_t i = 0; i < more->causes.count; i++) {
        bool is_new = true;
        for (uint32_t j = 0; j < all->causes.count; j++)
            is_new &= !g_str_equal(all->causes.items[j].text, more->causes.items[i].text);
        if (is_new)
            LIST_PUSH(arena, &all->causes, more->causes.items[i]);
    }
    if (more->observations.count && all->causes.count > known)
        LIST_PUSH(arena, &all->observations, more->observations.items[more->observations.count - 1]);
    all->condition = arena_printf(arena, "Right only when %s.", all->clause);
}

Diagnosis diagnose_parameters(Sweep *plain, Sweep *inspector)
{
    Diagnosis all = {0};
    const double deadline = plain->runner->spent + ALL_FAULTS_BUDGET;
    unsigned params = plain->runner->spec.params;
    for (int i = 0; i < MAX_FAULTS && (!i || plain->runner->spent < deadline); i++) {
        const Sample *sample = sweep_parameters(plain, params);
        if (!sample)
            break;
        sample = simplify(plain, sample);
        const unsigned changes = form_changes(&sample->trial.form);
        // An inspector is slow, and explains only the first fault.
        Diagnosis found = diagnose_form(plain, i && inspector != plain ? NULL : inspector, sample);
        if (!i)
            all = found;
        else if (found.clause)
            merge(plain->arena, &all, &found);
        if (!changes || inspector == plain)
            break;
        params &= ~(1U << (g_bit_storage(changes) - 1));
    }
    if (all.smallest)
        sweep_record(plain, all.smallest->trial, all.smallest->outcome);
    return all;
}
