// Puts sample values in place of a launch's symbols.
#include "kernel/body/sample.h"

// Samples are primes, so that nothing divides evenly, or else powers of two, so that everything does.
static const int64_t primes[] = {37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 101, 103};
enum { MAX_SYMBOLS = G_N_ELEMENTS(primes), LARGE_PRIME = 100003, ROUND = 256, LARGE_ROUND = 1 << 20 };

typedef struct {
    Valuation valuation;                     // first
    uint32_t local_count, size_count, count; // the symbols of the local size come first, then the limit's
    const Atom *symbols[MAX_SYMBOLS];
    int64_t values[MAX_SYMBOLS];
} Sample;

static Number position_value(const Scene *scene, VariableKind kind, uint32_t d)
{
    const Launch *launch = scene->launch;
    switch (kind) {
    case VARIABLE_GLOBAL_ID:
        return number_add(scene->item[d], launch->offset[d]);
    case VARIABLE_LOCAL_ID:
        return number_mod(scene->item[d], launch->local[d]);
    case VARIABLE_GROUP_ID:
        return number_div(scene->item[d], launch->local[d]);
    case VARIABLE_GLOBAL_SIZE:
        return launch->global[d];
    case VARIABLE_LOCAL_SIZE:
        return launch->local[d];
    case VARIABLE_GROUP_COUNT:
        return number_div(number_round_up(launch->global[d], launch->local[d]), launch->local[d]);
    default:
        return launch->offset[d];
    }
}

static Number variable_value(const Valuation *valuation, const Atom *symbol)
{
    const Scene *scene = (const Scene *)valuation;
    const Variable *variable = symbol->tag;
    if (variable->kind == VARIABLE_PARAM)
        return variable->index < scene->launch->arg_count ? scene->launch->args[variable->index]
                                                          : number_unknown();
    if (variable->kind != VARIABLE_PASS)
        return position_value(scene, variable->kind, variable->index);
    if (scene->pass == PASS_LAST)
        return formula_value(variable->last, valuation);
    return scene->pass == PASS_FIRST ? number_of(0) : number_unknown();
}

Scene scene_new(const Launch *launch)
{
    return (Scene){{variable_value}, launch};
}

static Number sample_value(const Valuation *valuation, const Atom *symbol)
{
    const Sample *sample = (const Sample *)valuation;
    for (uint32_t i = 0; i < sample->count; i++)
        if (sample->symbols[i] == symbol)
            return number_of(sample->values[i]);
    return number_unknown();
}

static void add_symbol(const Atom *symbol, void *data)
{
    Sample *sample = data;
    if (sample->count < MAX_SYMBOLS && number_is_unknown(sample_value(&sample->valuation, symbol)))
        sample->symbols[sample->count++] = symbol;
}

// A symbol of the arguments alone stays unknown: nothing relates it to the sizes.
static Sample symbols_of(const Launch *launch, Number size)
{
    Sample sample = {{sample_value}};
    for (int d = 0; d < 3; d++)
        formula_symbols(launch->local[d], add_symbol, &sample);
    sample.local_count = sample.count;
    formula_symbols(size, add_symbol, &sample);
    sample.size_count = sample.count;
    for (int d = 0; d < 3; d++) {
        formula_symbols(launch->global[d], add_symbol, &sample);
        formula_symbols(launch->offset[d], add_symbol, &sample);
    }
    return sample;
}

static Number size_value(Number size, const Sample *sample)
{
    Number value = formula_value(size, &sample->valuation);
    return value.sum ? value : number_of(MAX(value.constant, 1));
}

typedef struct {
    const Launch *launch;
    Number size;
    SceneTest *test;
    Witness *witness;
    const void *data;
} Trial;

static bool passes(const Trial *trial, const Sample *sample)
{
    Launch launch = *trial->launch;
    for (int d = 0; d < 3; d++) {
        launch.global[d] = size_value(launch.global[d], sample);
        launch.local[d] = size_value(launch.local[d], sample);
        if (number_exceeds(launch.local[d], launch.global[d]))
            launch.global[d] = launch.local[d];
        launch.offset[d] = formula_value(launch.offset[d], &sample->valuation);
    }
    for (uint32_t i = 0; i < launch.arg_count; i++)
        launch.args[i] = formula_value(launch.args[i], &sample->valuation);
    Scene scene = scene_new(&launch);
    return trial->test(&scene, formula_value(trial->size, &sample->valuation), trial->witness, trial->data);
}

// Symbols may be related in ways that we do not know, so each in turn dwarfs the others.
static bool passes_family(const Trial *trial, Sample *sample, bool is_round)
{
    for (uint32_t large = 0; large <= sample->count; large++) {
        for (uint32_t i = 0; i < sample->count; i++)
            sample->values[i] =
                is_round ? (i == large ? LARGE_ROUND : ROUND) : (i == large ? LARGE_PRIME : primes[i]);
        if (!passes(trial, sample))
            return false;
    }
    return true;
}

static bool rounds_up(const Launch *launch)
{
    Number from, step;
    return number_rounded_up(launch->global[0], &from, &step) ||
           number_rounded_up(launch->global[1], &from, &step) ||
           number_rounded_up(launch->global[2], &from, &step);
}

static bool has_formula(const Launch *launch, Number size)
{
    bool found = size.sum && size.sum->count;
    for (int d = 0; d < 3; d++)
        found |= (launch->global[d].sum && launch->global[d].sum->count) ||
                 (launch->local[d].sum && launch->local[d].sum->count);
    return found;
}

bool scene_usually(const Launch *launch, Number size, SceneTest *test, Witness *witness, const void *data)
{
    witness->is_exact = !has_formula(launch, size);
    // An argument that is a formula is unknown to this scene, so what passes here needs no samples.
    if (witness->is_exact) {
        Scene scene = scene_new(launch);
        return test(&scene, size, witness, data);
    }
    Trial trial = {launch, size, test, witness, data};
    Sample sample = symbols_of(launch, size);
    // A host that rounds a size up expects sizes that do not divide.
    return passes_family(&trial, &sample, false) &&
           (rounds_up(launch) || passes_family(&trial, &sample, true));
}

bool scene_always(const Launch *launch, Number size, SceneTest *test, Witness *witness, const void *data)
{
    if (!scene_usually(launch, size, test, witness, data))
        return false;
    if (witness->is_exact)
        return true;
    // A symbol that no buffer is sized by may be a loop's counter, or an offset.
    Sample least = symbols_of(launch, size);
    for (uint32_t i = 0; i < least.count; i++)
        least.values[i] = i < least.local_count ? 3 : i < least.size_count ? 2 : 0;
    return passes(&(Trial){launch, size, test, witness, data}, &least);
}
