// Lists the clauses that every passing shape meets, and picks greedily those that rule out the most
// failing shapes. Sets of shapes are bit sets.
#include "cldiag/matmul/diagnose/learn.h"

#include <stdlib.h>
#include <string.h>

enum { WORDS = 32, MAX_TILE = 128 };

// How many failing shapes must break a clause and no other. A limit has two sides to test, and a pair of
// atoms or an incomplete condition has many ways to fit by chance.
enum { SUPPORT_LIMIT = 2, SUPPORT_SINGLE = 4, SUPPORT_PAIR = 6, SUPPORT_INCOMPLETE = 24 };

typedef struct {
    guint64 words[WORDS];
} Set;

typedef struct {
    Clause clause;
    Set breaks; // the samples on which it does not hold
} Candidate;

typedef struct {
    const Samples *samples;
    size_t count;
    Set passing, failing;
    GArray *valid;    // Candidates that hold on every passing sample
    GArray *pairable; // Candidates that do not, but are simple enough to be half of one that does
} Learner;

static void set_add(Set *set, size_t index)
{
    set->words[index / 64] |= G_GUINT64_CONSTANT(1) << index % 64;
}

static Set set_common(Set a, const Set *b)
{
    for (int i = 0; i < WORDS; i++)
        a.words[i] &= b->words[i];
    return a;
}

static Set set_without(Set a, const Set *b)
{
    for (int i = 0; i < WORDS; i++)
        a.words[i] &= ~b->words[i];
    return a;
}

static int count_common(const Set *a, const Set *b)
{
    int count = 0;
    for (int i = 0; i < WORDS; i++)
        count += a->words[i] & b->words[i] ? __builtin_popcountll(a->words[i] & b->words[i]) : 0;
    return count;
}

static bool is_power_of_two(int x)
{
    return (x & (x - 1)) == 0;
}

static void consider(Learner *learner, Atom atom, bool pairable)
{
    Candidate candidate = {{{atom}}};
    for (size_t i = 0; i < learner->count; i++)
        if (!atom_holds(atom, learner->samples->items[i]->trial.shape))
            set_add(&candidate.breaks, i);
    if (!count_common(&candidate.breaks, &learner->passing))
        g_array_append_val(learner->valid, candidate);
    else if (pairable)
        g_array_append_val(learner->pairable, candidate);
}

static void consider_limits(Learner *learner, Dim x)
{
    int least = G_MAXINT, most = 0;
    for (size_t i = 0; i < learner->count; i++) {
        const Sample *sample = learner->samples->items[i];
        if (sample->outcome.result == RESULT_PASS) {
            least = MIN(least, sample->trial.shape.size[x]);
            most = MAX(most, sample->trial.shape.size[x]);
        }
    }
    consider(learner, (Atom){ATOM_AT_MOST, x, x, most}, false);
    consider(learner, (Atom){ATOM_ABOVE, x, x, least - 1}, false);
    for (int a = 1; a <= 1024; a *= 2) {
        consider(learner, (Atom){ATOM_AT_MOST, x, x, a}, true);
        consider(learner, (Atom){ATOM_ABOVE, x, x, a}, true);
        if (a >= 4 && a <= MAX_TILE) {
            consider(learner, (Atom){ATOM_AT_MOST, x, x, a - 1}, true);
            consider(learner, (Atom){ATOM_ABOVE, x, x, a - 1}, true);
        }
    }
}

static void consider_tiles(Learner *learner, Dim x)
{
    for (int a = 2; a <= 256; a += a < 64 ? 1 : 32)
        consider(learner, (Atom){ATOM_MULTIPLE, x, x, a}, is_power_of_two(a));
    for (int a = 2; a <= MAX_TILE; a *= 2) {
        consider(learner, (Atom){ATOM_BLOCK_PARITY, x, x, a, 0}, true);
        consider(learner, (Atom){ATOM_BLOCK_PARITY, x, x, a, 1}, true);
        for (int b = 0; b < a && a <= 32; b++) {
            consider(learner, (Atom){ATOM_NOT_REMAINDER, x, x, a, b}, b == 0);
            consider(learner, (Atom){ATOM_REMAINDER_AT_MOST, x, x, a, b}, false);
        }
    }
}

static void consider_relations(Learner *learner, Dim x, Dim y)
{
    consider(learner, (Atom){ATOM_NO_LARGER, x, y}, true);
    if (x < y)
        consider(learner, (Atom){ATOM_EQUAL, x, y}, true);
    for (int a = 2; a <= MAX_TILE; a++)
        for (int b = 2; b <= MAX_TILE; b++) {
            bool are_powers = is_power_of_two(a) && is_power_of_two(b);
            if (!are_powers && (a != b || a > 32))
                continue;
            consider(learner, (Atom){ATOM_NO_MORE_BLOCKS, x, y, a, b}, are_powers && a == b);
            if (x < y)
                consider(learner, (Atom){ATOM_SAME_BLOCKS, x, y, a, b}, are_powers && a == b);
        }
    for (int a = 1 << 7; a <= 1 << 20; a *= 2) {
        for (int less = 0; less <= 1 && x < y; less++)
            consider(learner, (Atom){ATOM_PRODUCT, x, y, a - less}, false);
        consider(learner, (Atom){ATOM_LAST_START, x, y, a}, false);
    }
}

static void consider_pairs(Learner *learner)
{
    const Candidate *halves = (const Candidate *)learner->pairable->data;
    for (guint i = 0; i < learner->pairable->len; i++) {
        Set passing = set_common(learner->passing, &halves[i].breaks);
        for (guint j = i + 1; j < learner->pairable->len; j++)
            if (!count_common(&passing, &halves[j].breaks)) {
                Candidate pair = {{{halves[i].clause.atoms[0], halves[j].clause.atoms[0]}},
                                  set_common(halves[i].breaks, &halves[j].breaks)};
                g_array_append_val(learner->valid, pair);
            }
    }
}

// Lower for what a person finds simpler.
static int complexity(const Clause *clause)
{
    const Atom *atoms = clause->atoms;
    return 2 * (int)(atoms[0].kind + atoms[1].kind) + (atoms[1].kind ? 100 : 0) +
           (atoms[0].b && atoms[0].a != atoms[0].b);
}

static const Candidate *best_candidate(const Learner *learner, const Set *unexplained)
{
    const Candidate *best = NULL;
    int best_score = 0;
    for (guint i = 0; i < learner->valid->len; i++) {
        const Candidate *candidate = &g_array_index(learner->valid, Candidate, i);
        int score = count_common(&candidate->breaks, unexplained) * (candidate->clause.atoms[1].kind ? 3 : 4);
        if (score > best_score ||
            (best && score == best_score && complexity(&candidate->clause) < complexity(&best->clause))) {
            best = candidate;
            best_score = score;
        }
    }
    return best;
}

static int compare_clauses(const void *a, const void *b)
{
    const Clause *first = a, *second = b;
    int order = complexity(first) - complexity(second);
    return order ? order : memcmp(first, second, sizeof *first);
}

// The failing samples that break this clause and no other.
static int support(const Condition *condition, int index, const Samples *samples)
{
    int count = 0;
    for (uint32_t i = 0; i < samples->count; i++)
        count += samples->items[i]->outcome.result == RESULT_FAIL &&
                 condition_broken(condition, samples->items[i]->trial.shape) == 1U << index;
    return count;
}

static void remove_clause(Condition *condition, int index)
{
    Clause *clauses = condition->clauses;
    memmove(&clauses[index], &clauses[index + 1], (--condition->count - index) * sizeof *clauses);
    clauses[condition->count] = (Clause){0};
}

static Condition cover(const Learner *learner)
{
    Condition condition = {0};
    Set unexplained = learner->failing;
    for (const Candidate *best;
         condition.count < MAX_CLAUSES && (best = best_candidate(learner, &unexplained));) {
        condition.clauses[condition.count++] = best->clause;
        unexplained = set_without(unexplained, &best->breaks);
    }
    condition.complete = !count_common(&unexplained, &unexplained);
    qsort(condition.clauses, condition.count, sizeof(Clause), compare_clauses);
    for (int i = condition.count; i-- > 0;)
        if (!support(&condition, i, learner->samples))
            remove_clause(&condition, i);
    return condition;
}

Condition learn_condition(const Samples *samples, bool square)
{
    if (!samples_count(samples, RESULT_PASS) || samples->count > WORDS * 64)
        return (Condition){0};
    g_autoptr(GArray) valid = g_array_new(false, false, sizeof(Candidate));
    g_autoptr(GArray) pairable = g_array_new(false, false, sizeof(Candidate));
    Learner learner = {samples, samples->count, .valid = valid, .pairable = pairable};
    for (size_t i = 0; i < learner.count; i++)
        if (samples->items[i]->outcome.result != RESULT_SKIP)
            set_add(samples->items[i]->outcome.result == RESULT_PASS ? &learner.passing : &learner.failing,
                    i);

    for (Dim x = square ? DIM_N : 0; x < DIM_COUNT; x++) {
        consider_limits(&learner, x);
        consider_tiles(&learner, x);
        for (Dim y = 0; y < DIM_COUNT && !square; y++)
            if (x != y)
                consider_relations(&learner, x, y);
    }
    Condition simple = cover(&learner);
    if (simple.complete && simple.count == 1)
        return simple;
    consider_pairs(&learner);
    Condition paired = cover(&learner);
    return paired.complete && (!simple.complete || paired.count < simple.count) ? paired : simple;
}

static int support_needed(const Condition *condition, int index)
{
    const Atom *atoms = condition->clauses[index].atoms;
    // Where failures come and go, as from a race, any bound on the sizes fits the few shapes that pass.
    bool is_sharp =
        atoms[0].kind == ATOM_MULTIPLE || atoms[0].kind == ATOM_EQUAL || atoms[0].kind == ATOM_SAME_BLOCKS;
    if (!condition->complete)
        return is_sharp && !atoms[1].kind ? SUPPORT_INCOMPLETE : G_MAXINT;
    if (atoms[1].kind)
        return SUPPORT_PAIR;
    return atoms[0].kind == ATOM_AT_MOST || atoms[0].kind == ATOM_ABOVE ? SUPPORT_LIMIT : SUPPORT_SINGLE;
}

Condition learn_keep_supported(Condition condition, const Samples *samples)
{
    for (int i = condition.count; i-- > 0;)
        if (support(&condition, i, samples) < support_needed(&condition, i)) {
            remove_clause(&condition, i);
            condition.complete = false;
            i = condition.count; // the others now need more
        }
    return condition;
}
