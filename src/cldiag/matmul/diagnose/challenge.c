// Tests conditions against the kernel. Each round learns a condition, and probes new shapes just inside it
// and just outside each of its clauses. A condition stands once it has foretold enough such shapes.
#include "cldiag/matmul/diagnose/challenge.h"

#include <string.h>

enum { MAX_ROUNDS = 40, LEAST_TURNS = 3, INSIDE_PER_TURN = 2, MAX_DRAWS = 5000, LONGEST_SIDE = 9000 };

typedef struct {
    int turns;   // in a round
    int side;    // the usual bound on a size
    double work; // the most in a shape, beyond what the smallest failing one needs
} SearchLimits;

static const SearchLimits ON_DEVICE = {24, 72, 1 << 21}, ON_SIMULATOR = {4, 20, 1 << 10};

typedef struct {
    Sweep *sweep;
    SearchLimits limits;
    GRand *random;
    Condition condition;
} Challenger;

static int between(Challenger *challenger, int low, int high)
{
    return g_rand_int_range(challenger->random, low, high + 1);
}

// A size along one dimension that is close to where the atom's truth changes.
static int draw_near(Challenger *challenger, Atom atom, Shape shape, Dim dim)
{
    int other = shape.size[dim == atom.x ? atom.y : atom.x], nudge = between(challenger, -1, 1);
    switch (atom.kind) {
    case ATOM_EQUAL:
    case ATOM_NO_LARGER:
        return other + nudge;
    case ATOM_AT_MOST:
    case ATOM_ABOVE:
        return atom.a + between(challenger, -1, 1 + (atom.a >> between(challenger, 0, 10)));
    case ATOM_SAME_BLOCKS:
    case ATOM_NO_MORE_BLOCKS:
        return (dim == atom.x ? other * atom.a / atom.b : other * atom.b / atom.a) +
               between(challenger, -atom.a, atom.a);
    case ATOM_PRODUCT:
    case ATOM_LAST_START:
        return atom.a / other + between(challenger, -1, 2);
    default:
        return atom.a * between(challenger, 0, 7) + atom.b + nudge;
    }
}

static int draw_size(Challenger *challenger, Shape shape, Dim dim)
{
    const int side = challenger->limits.side;
    switch (between(challenger, 0, 5)) {
    case 0:
        return between(challenger, 1, 3);
    case 1:
        return between(challenger, 1, 5) << between(challenger, 1, (int)g_bit_storage(side));
    case 2:
        return shape.size[between(challenger, 0, DIM_COUNT - 1)];
    case 3:
        return between(challenger, 1, MAX(8 * side, shape.size[dim]));
    default:
        return between(challenger, 1, side);
    }
}

// A known shape with some sizes drawn anew, and often one moved to the edge of the condition.
static Shape draw_shape(Challenger *challenger)
{
    const Samples *samples = &challenger->sweep->samples;
    const KernelSpec *spec = &challenger->sweep->runner->spec;
    Shape shape = samples->items[between(challenger, 0, (int)samples->count - 1)]->trial.shape;
    for (Dim dim = 0; dim < DIM_COUNT; dim++)
        if (between(challenger, 0, 2))
            shape.size[dim] = draw_size(challenger, shape, dim);
    for (int i = 0; i < 2 * challenger->condition.count; i++) {
        Atom atom = challenger->condition.clauses[i / 2].atoms[i % 2];
        Dim dim = between(challenger, 0, 1) ? atom.x : atom.y;
        if (atom.kind && between(challenger, 0, 1)) {
            int size = draw_near(challenger, atom, shape, dim);
            shape.size[dim] = CLAMP(size, 1, LONGEST_SIDE);
        }
    }
    return spec_round_shape(spec, spec->square ? SHAPE(1, 1, shape.n) : shape);
}

// A new shape that breaks just these clauses, once tried. NULL where none is found, or time is up.
static const Sample *probe_breaking(Challenger *challenger, unsigned clauses)
{
    Sweep *sweep = challenger->sweep;
    const double most_work =
        MAX(challenger->limits.work, 16 * shape_work(sweep->smallest_failing->trial.shape));
    for (int i = 0; i < MAX_DRAWS; i++) {
        Shape shape = draw_shape(challenger);
        const Sample *sample = NULL;
        if (condition_broken(&challenger->condition, shape) == clauses && shape_work(shape) <= most_work &&
            !samples_find(&sweep->samples, shape, &sweep->form) && (sample = sweep_probe(sweep, shape)))
            return sample;
    }
    return NULL;
}

// Probes inside the condition and outside each clause in turn, until one comes out against it. Gives the
// number of turns in which every probe could be made, and none did.
static int run_round(Challenger *challenger)
{
    const Condition *condition = &challenger->condition;
    int turns = 0;
    for (bool whole = true; whole && turns < challenger->limits.turns; turns += whole)
        for (int i = -INSIDE_PER_TURN; i < condition->count; i++) {
            const Sample *sample = probe_breaking(challenger, i < 0 ? 0 : 1U << i);
            Result result = sample ? sample->outcome.result : RESULT_SKIP;
            if (i < 0 ? result == RESULT_FAIL && condition->complete : result == RESULT_PASS)
                return 0;
            whole &= sample || (i < 0 && condition->count);
        }
    return turns;
}

static bool same_condition(const Condition *a, const Condition *b)
{
    return a->count == b->count && !memcmp(a->clauses, b->clauses, a->count * sizeof(Clause));
}

// A limit with a passing shape right at it and a failing one just past it has been tested where it matters.
static bool is_pinned_limit(const Sweep *sweep, const Condition *condition)
{
    const Atom *atoms = condition->clauses[0].atoms;
    if (condition->count != 1 || atoms[0].kind != ATOM_AT_MOST || atoms[1].kind)
        return false;
    int unit = sweep->runner->spec.multiple.size[atoms[0].x];
    return sweep->smallest_failing->trial.shape.size[atoms[0].x] == atoms[0].a + unit;
}

Condition challenge_condition(Sweep *sweep)
{
    const Runner *runner = sweep->runner;
    g_autoptr(GRand) random = g_rand_new_with_seed(runner->spec.seed);
    Challenger challenger = {sweep, device_is_simulator(&runner->device) ? ON_SIMULATOR : ON_DEVICE, random,
                             learn_condition(&sweep->samples, runner->spec.square)};

    if (sweep_failure_is_slow(sweep) && is_pinned_limit(sweep, &challenger.condition))
        return learn_keep_supported(challenger.condition, &sweep->samples);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        int turns = run_round(&challenger);
        Condition next = learn_condition(&sweep->samples, runner->spec.square);
        if (same_condition(&next, &challenger.condition) && next.complete == challenger.condition.complete)
            return turns >= LEAST_TURNS || is_pinned_limit(sweep, &next)
                       ? learn_keep_supported(next, &sweep->samples)
                       : (Condition){0};
        challenger.condition = next;
    }
    return (Condition){0};
}
