// Puts sample values in place of a launch's symbols.
#include "kernel/body/sample.h"

// Samples are primes, so that nothing divides evenly, or else powers of two, so that everything does.
static const int64_t primes[] = {37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97, 101, 103};
enum { MAX_SYMBOLS = G_N_ELEMENTS(primes), LARGE_PRIME = 100003, ROUND = 256, LARGE_ROUND = 1 << 20 };

typedef struct {
    Substitution substitution;               // first
    uint32_t local_count, size_count, count; // the symbols of the local size come first, then the limit's
    const Atom *symbols[MAX_SYMBOLS];
    int64_t values[MAX_SYMBOLS];
} Sample;

static Number sample_value(const Substitution *substitution, const Atom *symbol)
{
    const Sample *sample = (const Sample *)substitution;
    for (uint32_t i = 0; i < sample->count; i++)
        if (sample->symbols[i] == symbol)
            return number_of(CLAMP(sample->values[i], symbol->interval.low, symbol->interval.high));
    return number_unknown();
}

static void add_symbol(const Atom *symbol, void *data)
{
    Sample *sample = data;
    if (symbol->kind == ATOM_SYMBOL && sample->count < MAX_SYMBOLS &&
        number_is_unknown(sample_value(&sample->substitution, symbol)))
        sample->symbols[sample->count++] = symbol;
}

// A symbol of the arguments alone stays unknown: nothing relates it to the sizes.
static Sample symbols_of(const Launch *launch, Number size)
{
    Sample sample = {{sample_value}};
    for (int d = 0; d < 3; d++)
        number_visit(launch->local[d], add_symbol, &sample);
    sample.local_count = sample.count;
    number_visit(size, add_symbol, &sample);
    sample.size_count = sample.count;
    for (int d = 0; d < 3; d++) {
        number_visit(launch->global[d], add_symbol, &sample);
        number_visit(launch->offset[d], add_symbol, &sample);
    }
    return sample;
}

static Number size_value(Number size, const Sample *sample)
{
    Number value = number_substitute(size, &sample->substitution);
    return value.sum ? value : number_of(MAX(value.constant, 1));
}

typedef struct {
    const Launch *launch;
    Number size;
    SampleTest *test;
    Witness *witness;
    const void *data;
} SampleQuery;

static bool passes(const SampleQuery *trial, const Sample *sample)
{
    Launch launch = *trial->launch;
    for (int d = 0; d < 3; d++) {
        launch.global[d] = size_value(launch.global[d], sample);
        launch.local[d] = size_value(launch.local[d], sample);
        if (number_exceeds(launch.local[d], launch.global[d]))
            launch.global[d] = launch.local[d];
        launch.offset[d] = number_substitute(launch.offset[d], &sample->substitution);
    }
    for (uint32_t i = 0; i < launch.arg_count; i++)
        launch.args[i] = number_substitute(launch.args[i], &sample->substitution);
    return trial->test(&launch, number_substitute(trial->size, &sample->substitution), trial->witness,
                       trial->data);
}

// Symbols may be related in ways that we do not know, so each in turn dwarfs the others.
static bool passes_family(const SampleQuery *trial, Sample *sample, bool is_round)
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

bool launch_rounds_up(const Launch *launch)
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

bool sample_usually(const Launch *launch, Number size, SampleTest *test, Witness *witness, const void *data)
{
    witness->is_exact = !has_formula(launch, size);
    // An argument that is a formula is unknown to the test, so what passes here needs no samples.
    if (witness->is_exact)
        return test(launch, size, witness, data);
    SampleQuery trial = {launch, size, test, witness, data};
    Sample sample = symbols_of(launch, size);
    // A host that rounds a size up expects sizes that do not divide.
    return passes_family(&trial, &sample, false) &&
           (launch_rounds_up(launch) || passes_family(&trial, &sample, true));
}

bool sample_always(const Launch *launch, Number size, SampleTest *test, Witness *witness, const void *data)
{
    if (!sample_usually(launch, size, test, witness, data))
        return false;
    if (witness->is_exact)
        return true;
    // A symbol that no buffer is sized by may be a loop's counter, or an offset.
    Sample least = symbols_of(launch, size);
    for (uint32_t i = 0; i < least.count; i++)
        least.values[i] = i < least.local_count ? 3 : i < least.size_count ? 2 : 0;
    return passes(&(SampleQuery){launch, size, test, witness, data}, &least);
}
