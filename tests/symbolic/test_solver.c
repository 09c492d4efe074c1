// Random expressions over three small symbols, whose every value is tried with C's own operators.
#include "symbolic/operators.h"
#include "symbolic/solver.h"

#include <setjmp.h>

#include <cmocka.h>

enum { SYMBOLS = 3, LOW = -3, HIGH = 4, SIDE = HIGH - LOW + 1, POINTS = SIDE * SIDE * SIDE, ROUNDS = 400 };

// A formula, and what it comes to at each point.
typedef struct {
    Number number;
    int64_t values[POINTS];
} Table;

typedef struct {
    NumberPool *pool;
    Solver *solver;
    GRand *random;
    Table symbols[SYMBOLS];
} Fixture;

static int64_t apply(IrOp op, int64_t a, int64_t b)
{
    int64_t divisor = b ? b : 1;
    const int64_t results[] = {
        [OP_ADD] = a + b,
        [OP_SUB] = a - b,
        [OP_MUL] = a * b,
        [OP_DIV] = a / divisor,
        [OP_MOD] = a % divisor,
        [OP_BIT_AND] = a & b,
        [OP_BIT_OR] = a | b,
        [OP_BIT_XOR] = a ^ b,
        [OP_EQ] = a == b,
        [OP_NE] = a != b,
        [OP_LT] = a<b, [OP_LE] = a <= b, [OP_GT] = a> b,
        [OP_GE] = a >= b,
        [OP_AND] = a && b,
        [OP_OR] = a || b,
    };
    return results[op];
}

static Table constant_table(int64_t value)
{
    Table table = {number_of(value)};
    for (int p = 0; p < POINTS; p++)
        table.values[p] = value;
    return table;
}

static Table random_table(Fixture *f, int depth)
{
    if (depth == 0)
        return g_rand_int_range(f->random, 0, 3) ? f->symbols[g_rand_int_range(f->random, 0, SYMBOLS)]
                                                 : constant_table(g_rand_int_range(f->random, -6, 12));
    IrOp op = g_rand_int_range(f->random, OP_ADD, OP_OR + 1);
    Table a = random_table(f, depth - 1), b = random_table(f, g_rand_int_range(f->random, 0, depth));
    if (op == OP_DIV || op == OP_MOD)
        b = constant_table(g_rand_int_range(f->random, 1, 5) * (g_rand_boolean(f->random) ? 1 : -1));
    Table result, c = random_table(f, depth - 1);
    // In place of the shifts, which are products and quotients.
    result.number = op == OP_SHL       ? number_choice(c.number, a.number, b.number)
                    : op == OP_SHR     ? number_wrap(number_mul(a.number, number_of(50)), 1, true)
                    : op == OP_BIT_AND ? number_bits(ATOM_AND, a.number, b.number)
                                       : number_apply(op, a.number, b.number);
    for (int p = 0; p < POINTS; p++)
        result.values[p] = op == OP_SHL   ? (c.values[p] ? a : b).values[p]
                           : op == OP_SHR ? (int8_t)(a.values[p] * 50)
                                          : apply(op, a.values[p], b.values[p]);
    return number_is_unknown(result.number) ? a : result;
}

static void formulas_and_intervals_agree_with_c(void **state)
{
    Fixture *f = *state;
    g_autoptr(Example) example = example_new();
    for (int round = 0; round < ROUNDS; round++) {
        Table table = random_table(f, 3);
        for (int p = 0; p < POINTS; p++) {
            for (int s = 0; s < SYMBOLS; s++)
                example_set(example, number_atom(f->symbols[s].number), f->symbols[s].values[p]);
            assert_true(number_is(example_value(example, table.number), table.values[p]));
            assert_true(interval_holds(number_interval(table.number, NULL), table.values[p]));
        }
    }
}

static void the_solver_agrees_with_trying_every_value(void **state)
{
    Fixture *f = *state;
    int counts[TRUTH_UNKNOWN + 1] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        Table a = random_table(f, 2), b = random_table(f, 2), c = random_table(f, 1);
        bool is_possible = false;
        for (int p = 0; p < POINTS; p++)
            is_possible |= a.values[p] && !b.values[p] && c.values[p];
        g_autoptr(Example) example = example_new();
        Conditions conditions = {(Number[]){a.number, number_not(b.number), c.number}, 3};
        Truth truth = solver_satisfy(f->solver, conditions, example);
        counts[truth]++;
        assert_true(truth == TRUTH_UNKNOWN || truth == is_possible);
        if (truth == TRUTH_YES) {
            example_shrink(example, conditions);
            assert_true(example_satisfies(example, conditions));
        }
    }
    assert_true(counts[TRUTH_YES] > ROUNDS / 4 && counts[TRUTH_NO] > ROUNDS / 10);
    assert_true(counts[TRUTH_UNKNOWN] < ROUNDS / 20);
}

static Number symbol(const Fixture *f, int64_t low, int64_t high)
{
    return number_symbol(f->pool, (Atom){.interval = {low, high}});
}

static void equal_comparisons_are_one_number(void **state)
{
    Number n = symbol(*state, INT32_MIN, INT32_MAX), bytes = number_mul(n, number_of(4));
    assert_true(number_equal(number_apply(OP_LE, bytes, number_of(1024)),
                             number_not(number_apply(OP_GT, n, number_of(256)))));
    assert_true(number_is(number_equals(bytes, number_of(6)), 0));
}

static void a_size_is_fixed_to_solve_a_product(void **state)
{
    Fixture *f = *state;
    Number width = symbol(f, 1, INT32_MAX), x = symbol(f, 0, 15), y = symbol(f, 0, 15),
           other = symbol(f, 0, 15);
    Number collide[] = {number_equals(number_add(number_mul(y, width), x), number_mul(other, width)),
                        number_less(number_add(y, number_of(1)), other), number_less(number_of(2), width),
                        number_equals(number_mod(x, width), number_of(0))};
    g_autoptr(Example) example = example_new();
    assert_int_equal(solver_satisfy(f->solver, (Conditions){collide, G_N_ELEMENTS(collide)}, example),
                     TRUTH_YES);
}

static int set_up(void **state)
{
    Fixture *f = *state = g_new(Fixture, 1);
    *f = (Fixture){number_pool_new(), solver_new(), g_rand_new_with_seed(1)};
    for (int s = 0, step = 1; s < SYMBOLS; s++, step *= SIDE) {
        f->symbols[s].number = symbol(f, LOW, HIGH);
        for (int p = 0; p < POINTS; p++)
            f->symbols[s].values[p] = LOW + p / step % SIDE;
    }
    return 0;
}

static int tear_down(void **state)
{
    Fixture *f = *state;
    number_pool_free(f->pool);
    solver_free(f->solver);
    g_rand_free(f->random);
    g_free(f);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_and_intervals_agree_with_c),
        cmocka_unit_test(the_solver_agrees_with_trying_every_value),
        cmocka_unit_test(equal_comparisons_are_one_number),
        cmocka_unit_test(a_size_is_fixed_to_solve_a_product),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
