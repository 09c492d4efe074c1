// One example is kept, and is brought up to date only when it is asked for. An assumption that it does not
// meet is solved together with those that share symbols with it, and with no others.
#include "symbolic/path_condition.h"

enum { LARGEST_SLICE = 100 };

typedef struct {
    Number value;
    Interval interval; // in which the value lies
    bool is_supposed;
    bool is_dropped; // it could not be met, which left the path in doubt
    GPtrArray *symbols;
} Assumption;

struct PathCondition {
    Bounds bounds; // first, so that the rest can be found from it
    Arena arena;
    GHashTable *intervals; // a primitive Sum to its Interval
    LIST(Assumption) assumptions;

    Example *example; // meets the first `checked` assumptions; NULL before the first check
    uint32_t checked;
    Feasibility feasibility;
};

// NULL where the path has assumed nothing of it.
static Interval *known_interval(const PathCondition *path, const Sum *sum)
{
    return sum && sum->was_restricted ? g_hash_table_lookup(path->intervals, sum) : NULL;
}

static Interval narrow(const Bounds *bounds, const Sum *sum, Interval interval)
{
    const Interval *known = known_interval((const PathCondition *)bounds, sum);
    if (!known)
        return interval;
    Interval shared = interval_meet(interval, *known);
    return shared.low <= shared.high ? shared : *known;
}

PathCondition *path_condition_new(void)
{
    PathCondition *path = g_new(PathCondition, 1);
    *path = (PathCondition){{narrow}, .intervals = g_hash_table_new(NULL, NULL)};
    return path;
}

void path_condition_free(PathCondition *path)
{
    for (uint32_t i = 0; i < path->assumptions.count; i++)
        g_clear_pointer(&path->assumptions.items[i].symbols, g_ptr_array_unref);
    g_clear_pointer(&path->example, example_free);
    g_hash_table_unref(path->intervals);
    arena_clear(&path->arena);
    g_free(path);
}

Interval path_interval(const PathCondition *path, Number number)
{
    return number_interval(number, &path->bounds);
}

Truth path_truth(const PathCondition *path, Number number)
{
    Interval truth = path_interval(path, number_truth(number));
    return truth.low == truth.high ? truth.low != 0 : TRUTH_UNKNOWN;
}

bool path_constrains(const PathCondition *path, Number number)
{
    return known_interval(path, number.sum);
}

static void learn(PathCondition *path, Number condition, bool holds);

// The formula is a primitive sum and a constant.
static void restrict_to(PathCondition *path, Number formula, Interval interval)
{
    Interval *known = known_interval(path, formula.sum);
    if (!known) {
        ((Sum *)formula.sum)->was_restricted = true;
        known = arena_copy(&path->arena, &ANY_INTEGER, sizeof *known);
        g_hash_table_insert(path->intervals, (void *)formula.sum, known);
    }
    *known = interval_meet(*known, interval_add(interval, interval_of(-formula.constant)));
}

static void learn_zero(PathCondition *path, Number operand, bool is_zero)
{
    const Atom *atom = number_atom(operand);
    if (atom && interval_within(atom->interval, (Interval){0, 1})) {
        learn(path, operand, !is_zero);
        return;
    }
    Interval now = path_interval(path, operand);
    restrict_to(path, operand,
                is_zero         ? interval_of(0)
                : now.low == 0  ? interval_from(1)
                : now.high == 0 ? (Interval){INT64_MIN, -1}
                                : ANY_INTEGER);
}

static void learn(PathCondition *path, Number condition, bool holds)
{
    const Atom *atom = number_atom(condition);
    if (!atom)
        return;
    restrict_to(path, condition, interval_of(holds));
    if (atom->kind == ATOM_NEGATIVE) {
        restrict_to(path, atom->left, holds ? (Interval){INT64_MIN, -1} : interval_from(0));
    } else if (atom->kind == ATOM_ZERO) {
        learn_zero(path, atom->left, holds);
    } else if (atom->kind == ATOM_BOTH) {
        if (holds || path_truth(path, atom->right) == TRUTH_YES)
            learn(path, atom->left, holds);
        if (holds || path_truth(path, atom->left) == TRUTH_YES)
            learn(path, atom->right, holds);
    }
}

static void add_condition(PathCondition *path, Number condition, bool is_supposed)
{
    condition = number_truth(condition);
    if (number_is_unknown(condition) || path_truth(path, condition) != TRUTH_UNKNOWN)
        return;
    learn(path, condition, true);
    LIST_PUSH(&path->arena, &path->assumptions, (Assumption){condition, interval_of(1), is_supposed});
}

void path_assume(PathCondition *path, Number condition)
{
    add_condition(path, condition, false);
}

void path_suppose_firmly(PathCondition *path, Number condition)
{
    add_condition(path, condition, true);
}

void path_suppose(PathCondition *path, Number value, Interval interval)
{
    if (!number_is_unknown(value))
        LIST_PUSH(&path->arena, &path->assumptions, (Assumption){value, interval, .is_supposed = true});
}

uint32_t path_length(const PathCondition *path)
{
    return path->assumptions.count;
}

static const GPtrArray *symbols_of(Assumption *assumption)
{
    if (!assumption->symbols)
        assumption->symbols = conditions_symbols((Conditions){&assumption->value, 1});
    return assumption->symbols;
}

// Adds the assumption's symbols to the set, where it shares one with it.
static bool joins(GHashTable *symbols, Assumption *assumption)
{
    const GPtrArray *own = symbols_of(assumption);
    bool shares = g_hash_table_size(symbols) == 0;
    for (guint i = 0; i < own->len && !shares; i++)
        shares = g_hash_table_contains(symbols, own->pdata[i]);
    for (guint i = 0; i < own->len && shares; i++)
        g_hash_table_add(symbols, own->pdata[i]);
    return shares;
}

// The conditions that bear on the latest, in order, with that one last.
static GArray *slice_for(PathCondition *path, Assumption *latest, bool with_supposed)
{
    g_autoptr(GHashTable) symbols = g_hash_table_new(NULL, NULL), taken = g_hash_table_new(NULL, NULL);
    Assumption *earlier = path->assumptions.items;
    joins(symbols, latest);
    for (guint known = 0; known != g_hash_table_size(symbols);) {
        known = g_hash_table_size(symbols);
        for (uint32_t i = path->checked; i-- > 0;)
            if (!earlier[i].is_dropped && (with_supposed || !earlier[i].is_supposed) &&
                joins(symbols, &earlier[i]))
                g_hash_table_add(taken, &earlier[i]);
    }
    GArray *slice = g_array_new(false, false, sizeof(Number));
    g_autoptr(GHashTable) distinct = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i <= path->checked; i++) {
        const Assumption *assumption = i < path->checked ? &earlier[i] : latest;
        if (assumption != latest && !g_hash_table_contains(taken, assumption))
            continue;
        Number condition = number_within(assumption->value, assumption->interval);
        if (!condition.sum || g_hash_table_add(distinct, (void *)condition.sum))
            g_array_append_val(slice, condition);
    }
    return slice;
}

// The example changes only with TRUTH_YES.
static Truth solve_slice(PathCondition *path, Solver *solver, Assumption *latest, bool with_supposed)
{
    g_autoptr(GArray) slice = slice_for(path, latest, with_supposed);
    if (slice->len > LARGEST_SLICE)
        return TRUTH_UNKNOWN;
    Conditions conditions = {(const Number *)slice->data, slice->len};
    g_autoptr(GPtrArray) symbols = conditions_symbols(conditions);
    g_autoptr(Example) trial = example_new();
    for (guint i = 0; i < symbols->len; i++)
        example_set(trial, symbols->pdata[i], example_get(path->example, symbols->pdata[i]));
    Truth truth = solver_satisfy(solver, conditions, trial);
    if (truth == TRUTH_YES)
        example_shrink(trial, conditions);
    for (guint i = 0; i < symbols->len && truth == TRUTH_YES; i++)
        example_set(path->example, symbols->pdata[i], example_get(trial, symbols->pdata[i]));
    return truth;
}

static Feasibility meet(PathCondition *path, Solver *solver, Assumption *latest)
{
    Number value = example_value(path->example, latest->value);
    if ((!value.sum && interval_holds(latest->interval, value.constant)) ||
        solve_slice(path, solver, latest, true) == TRUTH_YES)
        return PATH_RUNS;
    Truth truth = latest->is_supposed ? TRUTH_YES : solve_slice(path, solver, latest, false);
    if (truth == TRUTH_NO)
        return PATH_REFUTED;
    return truth == TRUTH_YES || number_freedom(latest->value) == FREEDOM_GUESS ? PATH_IN_DOUBT
                                                                                : PATH_UNDECIDED;
}

Feasibility path_check(PathCondition *path, Solver *solver, Number premise, uint32_t *refuted)
{
    if (!path->example)
        path->example = example_new();
    while (path->checked < path->assumptions.count && path->feasibility <= PATH_IN_DOUBT) {
        Assumption *assumption = &path->assumptions.items[path->checked];
        Feasibility feasibility = meet(path, solver, assumption);
        assumption->is_dropped = feasibility == PATH_IN_DOUBT && assumption->is_supposed;
        path->feasibility = MAX(path->feasibility, feasibility);
        path->checked += feasibility <= PATH_IN_DOUBT;
    }
    *refuted = path->checked;
    if (path->feasibility > PATH_IN_DOUBT)
        return path->feasibility;
    Assumption last = {number_truth(premise), interval_of(1)};
    Feasibility feasibility = meet(path, solver, &last);
    g_clear_pointer(&last.symbols, g_ptr_array_unref);
    return MAX(path->feasibility, feasibility);
}

const Example *path_example(const PathCondition *path)
{
    return path->example;
}
