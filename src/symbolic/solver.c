// Z3 is only ever given linear questions, since a product of two unknowns can keep it for minutes. It first
// sees each such product as a number of its own: where even that has no solution, there is none. Then one
// factor of each is fixed at a value that suits the rest, since one example is all that is needed.
#include "symbolic/solver.h"

#include "symbolic/linear.h"

struct Solver {
    LinearSolver *linear; // NULL until it is needed
};

// The values to try for the factors that are fixed, the most telling first.
static const Interval trials[] = {{2, 8}, {9, 64}, {65, 4096}, {1, 1}, {INT64_MIN, INT64_MAX}};

Solver *solver_new(void)
{
    return g_new0(Solver, 1);
}

void solver_free(Solver *solver)
{
    g_clear_pointer(&solver->linear, linear_solver_free);
    g_free(solver);
}

typedef struct {
    Substitution substitution; // first, so that the rest can be found from it
    GPtrArray *symbols;
    const Example *example;
} Fixing;

static Number fixed_value(const Substitution *substitution, const Atom *symbol)
{
    const Fixing *fixing = (const Fixing *)substitution;
    return g_ptr_array_find(fixing->symbols, symbol, NULL) ? number_of(example_get(fixing->example, symbol))
                                                           : number_of_atom(symbol);
}

static int64_t breadth(const Atom *atom)
{
    return atom->interval.high / 2 - atom->interval.low / 2;
}

// Of each product the narrowest factor stays free: in `row * width`, the size is the one to fix.
static void fix_factors(Number number, GPtrArray *symbols)
{
    for (uint32_t i = 0; number.sum && i < number.sum->count; i++) {
        const Atom *const *factors = number.sum->terms[i].factors, *const *kept = factors;
        for (int f = 1; f < NUMBER_MAX_FACTORS && factors[f]; f++)
            if (g_ptr_array_find(symbols, *kept, NULL) ||
                (breadth(factors[f]) <= breadth(*kept) && !g_ptr_array_find(symbols, factors[f], NULL)))
                kept = &factors[f];
        for (int f = 0; f < NUMBER_MAX_FACTORS && factors[f]; f++)
            if (&factors[f] != kept)
                collect_symbols(number_of_atom(factors[f]), symbols);
    }
}

static void fix_operands(const Atom *atom, void *symbols)
{
    fix_factors(atom->left, symbols);
    fix_factors(atom->right, symbols);
    if (!is_linear_operation(atom))
        collect_symbols(atom->kind == ATOM_POWER ? atom->left : atom->right, symbols);
}

// Leaves values for the symbols in `example`, with as many of them in the interval as the conditions allow.
static void steer(Solver *solver, Conditions conditions, const GPtrArray *symbols, Interval interval,
                  Example *example)
{
    g_autofree Number *all = g_new(Number, conditions.count + symbols->len);
    uint32_t count = 0;
    for (; count < conditions.count; count++)
        all[count] = conditions.items[count];
    for (guint i = 0; i < symbols->len; i++) {
        all[count] = number_within(number_of_atom(symbols->pdata[i]), interval);
        count += linear_satisfy(solver->linear, (Conditions){all, count + 1}, example) == TRUTH_YES;
    }
}

static bool satisfy_by_fixing(Solver *solver, Conditions conditions, Example *example)
{
    g_autoptr(GPtrArray) symbols = g_ptr_array_new();
    for (uint32_t i = 0; i < conditions.count; i++) {
        fix_factors(conditions.items[i], symbols);
        number_visit(conditions.items[i], fix_operands, symbols);
    }
    Fixing fixing = {{fixed_value}, symbols, example};
    g_autoptr(GArray) array = g_array_sized_new(false, false, sizeof(Number), conditions.count);
    Number *fixed = (Number *)g_array_set_size(array, conditions.count)->data;
    for (size_t t = 0; t < G_N_ELEMENTS(trials) && symbols->len; t++) {
        steer(solver, conditions, symbols, trials[t], example);
        for (uint32_t i = 0; i < conditions.count; i++)
            fixed[i] = number_substitute(conditions.items[i], &fixing.substitution);
        if (linear_satisfy(solver->linear, (Conditions){fixed, conditions.count}, example) == TRUTH_YES &&
            example_satisfies(example, conditions))
            return true;
    }
    return false;
}

Truth solver_satisfy(Solver *solver, Conditions conditions, Example *example)
{
    for (uint32_t i = 0; i < conditions.count; i++)
        if (number_is(conditions.items[i], 0))
            return TRUTH_NO;
    if (example_repair(example, conditions))
        return TRUTH_YES;
    if (!solver->linear)
        solver->linear = linear_solver_new();
    Truth truth = linear_satisfy(solver->linear, conditions, example);
    if (truth != TRUTH_YES || example_satisfies(example, conditions))
        return truth;
    return satisfy_by_fixing(solver, conditions, example) ? TRUTH_YES : TRUTH_UNKNOWN;
}
