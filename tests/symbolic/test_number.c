// Formulas must agree with plain arithmetic, whatever their symbols stand for.
#include "symbolic/number.h"

#include <setjmp.h>

#include <cmocka.h>

enum { SYMBOLS = 3, ROUNDS = 20000 };

// A formula, and what it comes to with the symbols' hidden values.
typedef struct {
    Number number;
    int64_t truth;
} Sample;

static Number named(NumberPool *pool, const char *name)
{
    return number_symbol(pool, (Atom){.interval = ANY_INTEGER, .name = name});
}

static int64_t evaluate(Number number);

static int64_t evaluate_atom(const Atom *atom)
{
    if (atom->kind == ATOM_SYMBOL)
        return *(const int64_t *)atom->tag;
    lldiv_t division = lldiv(evaluate(atom->left), evaluate(atom->right));
    return atom->kind == ATOM_QUOTIENT ? division.quot : division.rem;
}

static int64_t evaluate(Number number)
{
    int64_t total = number.constant;
    for (uint32_t i = 0; number.sum && i < number.sum->count; i++) {
        const Term *term = &number.sum->terms[i];
        int64_t product = term->coefficient;
        for (int f = 0; f < NUMBER_MAX_FACTORS && term->factors[f]; f++)
            product *= evaluate_atom(term->factors[f]);
        total += product;
    }
    return total;
}

static Sample random_sample(GRand *random, const Sample *symbols, int depth)
{
    if (depth == 0) {
        int64_t constant = g_rand_int_range(random, 1, 9);
        return g_rand_boolean(random) ? symbols[g_rand_int_range(random, 0, SYMBOLS)]
                                      : (Sample){number_of(constant), constant};
    }
    Sample a = random_sample(random, symbols, depth - 1);
    Sample b = random_sample(random, symbols, g_rand_int_range(random, 0, depth));
    int operation = g_rand_int_range(random, 0, 5);
    if (operation == 0 && a.truth >= b.truth)
        return (Sample){number_sub(a.number, b.number), a.truth - b.truth};
    if (operation == 1 && b.truth)
        return (Sample){number_div(a.number, b.number), a.truth / b.truth};
    if (operation == 2 && b.truth)
        return (Sample){number_mod(a.number, b.number), a.truth % b.truth};
    if (operation == 3)
        return (Sample){number_mul(a.number, b.number), a.truth * b.truth};
    return (Sample){number_add(a.number, b.number), a.truth + b.truth};
}

static void every_claim_holds_for_the_hidden_values(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int64_t hidden[SYMBOLS];
    Sample symbols[SYMBOLS];
    for (int i = 0; i < SYMBOLS; i++)
        symbols[i].number = number_symbol(*state, (Atom){.interval = ANY_INTEGER, .tag = &hidden[i]});

    int claims = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < SYMBOLS; i++)
            symbols[i].truth = hidden[i] = g_rand_int_range(random, 1, 30);
        Sample a = random_sample(random, symbols, 3), b = random_sample(random, symbols, 1);
        if (number_is_unknown(a.number))
            continue;
        assert_int_equal(evaluate(a.number), a.truth);
        if (number_exceeds(a.number, b.number) && ++claims)
            assert_true(a.truth > b.truth);
        if (b.truth && number_multiple_of(a.number, b.number) && ++claims)
            assert_int_equal(a.truth % b.truth, 0);
    }
    assert_true(claims > ROUNDS / 10);
}

static void the_usual_ways_to_round_up_are_known(void **state)
{
    Number n = named(*state, "n"), one = number_of(1), from, step;
    const Number steps[] = {number_of(16), named(*state, "local")};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        Number s = steps[i];
        const Number ways[] = {
            number_round_up(n, s),
            number_mul(number_add(number_div(number_sub(n, one), s), one), s),
            number_mul(number_add(number_div(n, s), one), s),
            number_sub(number_add(n, s), number_mod(n, s)),
        };
        for (size_t way = 0; way < G_N_ELEMENTS(ways); way++) {
            assert_true(number_rounded_up(ways[way], &from, &step));
            assert_true(number_equal(from, n) && number_equal(step, s));
            assert_true(number_multiple_of(ways[way], s));
        }
        assert_false(number_rounded_up(number_mul(number_div(n, s), s), &from, &step));
    }
}

static void numbers_read_as_people_write_them(void **state)
{
    Arena arena = {0};
    Number n = named(*state, "n");
    assert_string_equal(number_text(&arena, number_of(-1234567)), "-1,234,567");
    assert_string_equal(number_text(&arena, number_sub(number_mul(n, number_of(4)), number_of(8))),
                        "4 * n - 8");
    assert_string_equal(number_text(&arena, number_round_up(n, number_of(16))), "16 * ((n + 15) / 16)");
    assert_null(number_text(&arena, named(*state, NULL)));
    assert_false(number_equal(number_unknown(), number_unknown()));
    arena_clear(&arena);
}

static int set_up(void **state)
{
    *state = number_pool_new();
    return 0;
}

static int tear_down(void **state)
{
    number_pool_free(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_claim_holds_for_the_hidden_values),
        cmocka_unit_test(the_usual_ways_to_round_up_are_known),
        cmocka_unit_test(numbers_read_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
