// Verification, on random shapes: any order of summation passes, and one wrong element never does.
#include "cldiag/matmul/run/problem.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static double rounded(Element element, double value)
{
    return element == ELEMENT_FLOAT ? (float)value : value;
}

// Multiplies in the element's own precision, adding the terms of each sum in a random tree.
static void multiply(Problem *problem, GRand *random, int product_bits)
{
    const Shape shape = problem->shape;
    g_autofree double *terms = g_new0(double, shape.k);
    for (int place = 0; place < shape.m * shape.n; place++) {
        for (int k = 0; k < shape.k; k++) {
            int exponent;
            double fraction = frexp(problem->values[MATRIX_A][place / shape.n * shape.k + k] *
                                        problem->values[MATRIX_B][k * shape.n + place % shape.n],
                                    &exponent);
            terms[k] = rounded(problem->element,
                               ldexp(rint(ldexp(fraction, product_bits)), exponent - product_bits));
        }
        for (int left = shape.k - 1; left > 0; left--) {
            double *other = &terms[g_rand_int_range(random, 0, left)];
            *other = rounded(problem->element, *other + terms[left]);
        }
        assert_true(problem->element != ELEMENT_INT || fabs(terms[0]) <= G_MAXINT32);
        problem->values[MATRIX_C][place] = terms[0];
        problem->marks[place] = MARK_RIGHT;
    }
}

static Shape random_shape(GRand *random, int longest_k)
{
    int m = g_rand_int_range(random, 4, 9), k = g_rand_int_range(random, 1, longest_k);
    return SHAPE(m, k, g_rand_int_range(random, 4, 9));
}

static void any_order_passes_and_one_slip_fails(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Problem problem = {0};
    for (int i = 0; i < 900; i++) {
        Shape shape = random_shape(random, i % 7 ? 20 : 400);
        problem_draw(&problem, shape, i % ELEMENT_COUNT, i / ELEMENT_COUNT % (DATA_POSITIVE + 1), random);
        multiply(&problem, random, 53);
        assert_int_equal(problem_verify(&problem, random).wrong, 0);

        int place = g_rand_int_range(random, 0, shape.m * shape.n);
        bool is_exact = problem.element == ELEMENT_INT || problem.data == DATA_WHOLE;
        problem.values[MATRIX_C][place] += is_exact ? 1 : NAN;
        Errors errors = problem_verify(&problem, random);
        assert_int_equal(errors.wrong, 1);
        assert_int_equal(errors.row * shape.n + errors.column, place);
    }
    problem_clear(&problem);
}

static void half_products_fail_at_any_depth(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    Problem problem = {0};
    for (int i = 0; i < 50; i++) {
        problem_draw(&problem, random_shape(random, 5000), ELEMENT_FLOAT, DATA_SPARSE, random);
        multiply(&problem, random, 11);
        assert_true(problem_verify(&problem, random).wrong > 0);
    }
    problem_clear(&problem);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_order_passes_and_one_slip_fails),
        cmocka_unit_test(half_products_fail_at_any_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
