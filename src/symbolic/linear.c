// Variables are numbered in order of first mention, so the same question from another path is the same term
// in Z3, and finds its answer among those that are remembered.
#include "symbolic/linear.h"

#include "symbolic/z3_library.h"

enum { STEPS_FOR_A_QUESTION = 200000 };

typedef struct {
    Truth truth;
    int64_t values[]; // of the question's variables
} Answer;

struct LinearSolver {
    Z3_context context;
    Z3_sort integer;
    Z3_solver solver;
    GHashTable *answers; // Z3_ast to Answer
};

typedef struct {
    const LinearSolver *solver;
    Z3_context z;
    GHashTable *terms;    // the Sum of one atom or one product, to Z3_ast
    GPtrArray *variables; // of Z3_ast
    GPtrArray *symbols;   // for each variable, its Atom; NULL where it is no symbol
    GPtrArray *facts;     // of Z3_ast
} Question;

LinearSolver *linear_solver_new(void)
{
    z3_load();
    Z3_config config = z3.mk_config();
    Z3_context z = z3.mk_context(config);
    z3.del_config(config);
    LinearSolver *solver = g_new(LinearSolver, 1);
    *solver =
        (LinearSolver){z, z3.mk_int_sort(z), .answers = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    solver->solver = z3.mk_simple_solver(z);
    z3.solver_inc_ref(z, solver->solver);
    Z3_params params = z3.mk_params(z);
    z3.params_inc_ref(z, params);
    z3.params_set_uint(z, params, z3.mk_string_symbol(z, "rlimit"), STEPS_FOR_A_QUESTION);
    z3.solver_set_params(z, solver->solver, params);
    z3.params_dec_ref(z, params);
    return solver;
}

void linear_solver_free(LinearSolver *solver)
{
    z3.solver_dec_ref(solver->context, solver->solver);
    z3.del_context(solver->context);
    g_hash_table_unref(solver->answers);
    g_free(solver);
}

static Z3_ast constant(const Question *q, int64_t value)
{
    return z3.mk_int64(q->z, value, q->solver->integer);
}

static Z3_ast times(const Question *q, int64_t factor, Z3_ast term)
{
    return factor == 1 ? term : z3.mk_mul(q->z, 2, (Z3_ast[]){constant(q, factor), term});
}

static Z3_ast plus(const Question *q, Z3_ast a, Z3_ast b)
{
    return z3.mk_add(q->z, 2, (Z3_ast[]){a, b});
}

static void require_at_most(Question *q, Z3_ast a, Z3_ast b)
{
    g_ptr_array_add(q->facts, z3.mk_not(q->z, z3.mk_lt(q->z, b, a)));
}

static Z3_ast variable(Question *q, Interval interval, const Atom *symbol)
{
    Z3_ast term = z3.mk_const(q->z, z3.mk_int_symbol(q->z, (int)q->variables->len), q->solver->integer);
    g_ptr_array_add(q->variables, term);
    g_ptr_array_add(q->symbols, (void *)symbol);
    if (interval.low != INT64_MIN)
        require_at_most(q, constant(q, interval.low), term);
    if (interval.high != INT64_MAX)
        require_at_most(q, term, constant(q, interval.high));
    return term;
}

static Z3_ast number_term(Question *q, Number number);

static Z3_ast condition_term(Question *q, Number condition)
{
    const Atom *atom = number_atom(condition);
    if (atom && atom->kind == ATOM_NEGATIVE)
        return z3.mk_lt(q->z, number_term(q, atom->left), constant(q, 0));
    if (atom && atom->kind == ATOM_ZERO)
        return z3.mk_not(q->z, condition_term(q, atom->left));
    if (atom && atom->kind == ATOM_BOTH) {
        Z3_ast left = condition_term(q, atom->left);
        return z3.mk_and(q->z, 2, (Z3_ast[]){left, condition_term(q, atom->right)});
    }
    return z3.mk_not(q->z, z3.mk_eq(q->z, number_term(q, condition), constant(q, 0)));
}

// Z3 rounds down, and C towards zero.
static Z3_ast quotient_term(Question *q, Number dividend, int64_t divisor)
{
    Z3_ast a = number_term(q, dividend), b = constant(q, divisor), down = z3.mk_div(q->z, a, b);
    if (number_interval(dividend, NULL).low >= 0)
        return down;
    return z3.mk_ite(q->z, z3.mk_lt(q->z, a, constant(q, 0)),
                     times(q, -1, z3.mk_div(q->z, times(q, -1, a), b)), down);
}

// Each run of ones in the mask keeps the difference of two remainders.
static Z3_ast masked_term(Question *q, Z3_ast a, int64_t mask)
{
    if (mask < 0)
        return plus(q, a, times(q, -1, masked_term(q, a, ~mask)));
    Z3_ast total = constant(q, 0);
    for (uint64_t edges = (uint64_t)mask ^ (uint64_t)mask << 1; edges; edges &= edges - 1) {
        uint64_t bit = edges & -edges;
        Z3_ast below = z3.mk_mod(q->z, a, constant(q, (int64_t)bit)); // the divisor's sign does not count
        total = plus(q, total, times(q, mask & bit ? -1 : 1, below));
    }
    return total;
}

static Z3_ast bits_term(Question *q, const Atom *atom)
{
    Z3_ast a = number_term(q, atom->left), shared = masked_term(q, a, atom->right.constant);
    if (atom->kind == ATOM_AND)
        return shared;
    return plus(q, plus(q, a, constant(q, atom->right.constant)),
                times(q, atom->kind == ATOM_OR ? -1 : -2, shared));
}

bool is_linear_operation(const Atom *atom)
{
    if (atom->kind == ATOM_POWER || atom->kind == ATOM_RATIO)
        return false;
    bool needs_constant =
        atom->kind == ATOM_QUOTIENT || atom->kind == ATOM_REMAINDER || atom->kind >= ATOM_AND;
    return !needs_constant || (!atom->right.sum && atom->right.constant != INT64_MIN);
}

// All that is kept of a division by a formula is that a remainder is less than its divisor.
static Z3_ast free_term(Question *q, const Atom *atom)
{
    Z3_ast term = variable(q, atom->interval, atom->kind == ATOM_SYMBOL ? atom : NULL);
    if (atom->kind == ATOM_REMAINDER && number_interval(atom->right, NULL).low >= 0)
        g_ptr_array_add(q->facts, z3.mk_lt(q->z, term, number_term(q, atom->right)));
    return term;
}

static Z3_ast new_atom_term(Question *q, const Atom *atom)
{
    if (atom->kind == ATOM_SYMBOL || !is_linear_operation(atom))
        return free_term(q, atom);
    switch (atom->kind) {
    case ATOM_QUOTIENT:
        return quotient_term(q, atom->left, atom->right.constant);
    case ATOM_REMAINDER: {
        Z3_ast whole = times(q, -atom->right.constant, quotient_term(q, atom->left, atom->right.constant));
        return plus(q, number_term(q, atom->left), whole);
    }
    case ATOM_CHOICE: {
        Z3_ast condition = condition_term(q, atom->condition), yes = number_term(q, atom->left);
        return z3.mk_ite(q->z, condition, yes, number_term(q, atom->right));
    }
    case ATOM_AND:
    case ATOM_OR:
    case ATOM_XOR:
        return bits_term(q, atom);
    default:
        return z3.mk_ite(q->z, condition_term(q, number_of_atom(atom)), constant(q, 1), constant(q, 0));
    }
}

static Z3_ast product_term(Question *q, const Term *term)
{
    Number product = number_of_atom(term->factors[0]);
    for (int f = 1; f < NUMBER_MAX_FACTORS && term->factors[f]; f++)
        product = number_mul(number_of_atom(term->factors[f]), product);
    Z3_ast known = g_hash_table_lookup(q->terms, product.sum);
    if (!known) {
        known = term->factors[1] ? variable(q, number_interval(product, NULL), NULL)
                                 : new_atom_term(q, term->factors[0]);
        g_hash_table_insert(q->terms, (void *)product.sum, known);
    }
    return known;
}

static Z3_ast number_term(Question *q, Number number)
{
    if (number_is_unknown(number))
        return variable(q, ANY_INTEGER, NULL);
    Z3_ast total = constant(q, number.constant);
    for (uint32_t i = 0; number.sum && i < number.sum->count; i++)
        total = plus(q, total,
                     times(q, number.sum->terms[i].coefficient, product_term(q, &number.sum->terms[i])));
    return total;
}

static Answer *ask(const Question *q, Z3_ast all)
{
    Z3_solver solver = q->solver->solver;
    Answer *answer = g_malloc0(sizeof *answer + q->variables->len * sizeof *answer->values);
    z3.solver_push(q->z, solver);
    z3.solver_assert(q->z, solver, all);
    Z3_lbool result = z3.solver_check(q->z, solver);
    answer->truth = result == Z3_L_TRUE ? TRUTH_YES : result == Z3_L_FALSE ? TRUTH_NO : TRUTH_UNKNOWN;
    if (result == Z3_L_TRUE) {
        Z3_model model = z3.solver_get_model(q->z, solver);
        z3.model_inc_ref(q->z, model);
        for (guint i = 0; i < q->variables->len; i++) {
            Z3_ast value;
            if (q->symbols->pdata[i] && z3.model_eval(q->z, model, q->variables->pdata[i], true, &value))
                z3.get_numeral_int64(q->z, value, &answer->values[i]);
        }
        z3.model_dec_ref(q->z, model);
    }
    z3.solver_pop(q->z, solver, 1);
    return answer;
}

Truth linear_satisfy(LinearSolver *solver, Conditions conditions, Example *example)
{
    g_autoptr(GHashTable) terms = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) variables = g_ptr_array_new(), symbols = g_ptr_array_new(),
                         facts = g_ptr_array_new();
    Question q = {solver, solver->context, terms, variables, symbols, facts};
    for (uint32_t i = 0; i < conditions.count; i++)
        g_ptr_array_add(facts, condition_term(&q, conditions.items[i]));
    Z3_ast all = z3.mk_and(q.z, facts->len, (const Z3_ast *)facts->pdata);
    Answer *answer = g_hash_table_lookup(solver->answers, all);
    if (!answer) {
        answer = ask(&q, all);
        g_hash_table_insert(solver->answers, all, answer);
    }
    for (guint i = 0; i < symbols->len && answer->truth == TRUTH_YES; i++)
        if (symbols->pdata[i])
            example_set(example, symbols->pdata[i], answer->values[i]);
    return answer->truth;
}
