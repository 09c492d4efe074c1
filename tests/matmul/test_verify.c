// Verification, on random shapes: any order of summation passes, and one wrong element never does.
#include "cldiag/matmul/run/staging.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

static double rounded(Element element, double value)
{
    assert_true(element != ELEMENT_INT || fabs(value) <= G_MAXINT32);
    return element_decode(element, element_encode(element, value));
}

// Multiplies in the problem's own precision, adding the terms of each sum in a random tree.
static void multiply(Problem *problem, GRand *random, int product_bits)
{
    const Shape shape = problem->shape;
    const Element arithmetic = problem->types.arithmetic;
    g_autofree double *terms = g_new0(double, shape.k);
    for (int place = 0; place < (int)problem_count(problem, MATRIX_C); place++) {
        const int row = place / shape.n;
        for (int k = 0; k < shape.k; k++) {
            int exponent;
            double fraction = frexp(
                problem->values[MATRIX_A][row * shape.k + k] *
                    problem->values[MATRIX_B][(row / shape.m * shape.k + k) * shape.n + place % shape.n],
                &exponent);
            terms[k] =
                rounded(arithmetic, ldexp(rint(ldexp(fraction, product_bits)), exponent - product_bits));
        }
        for (int left = shape.k - 1; left > 0; left--) {
            double *other = &terms[g_rand_int_range(random, 0, left)];
            *other = rounded(arithmetic, *other + terms[left]);
        }
        const double product = rounded(arithmetic, form_value(&problem->form, shape, PARAM_ALPHA) * terms[0]);
        const double kept =
            problem->old_c ? form_value(&problem->form, shape, PARAM_BETA) * problem->old_c[place] : 0;
        problem->values[MATRIX_C][place] =
            rounded(problem->types.of[MATRIX_C], rounded(arithmetic, product + kept));
        problem->marks[place] = MARK_RIGHT;
    }
}

static Types random_types(GRand *random)
{
    static const char *const names[] = {"float", "int",           "double", "half", "half,float,float",
                                        "int8",  "uint8,int8,int"};
    Types types;
    assert_true(types_parse(names[g_rand_int_range(random, 0, G_N_ELEMENTS(names))], &types));
    return types_make(types.of[MATRIX_A], types.of[MATRIX_B], types.of[MATRIX_C], g_rand_boolean(random));
}

// Alpha and beta are whole numbers from -3 to 3.
static Form random_form(GRand *random)
{
    Form form = {.by_columns = g_rand_int_range(random, 0, ALL_MATRICES + 1)};
    for (Param param = 0; param < PARAM_COUNT; param++)
        form.change[param] = g_rand_int_range(random, 0, param_kind(param) == PARAM_TRANS ? 2 : 4);
    form.change[PARAM_ALPHA] = FACTOR_STEPS * g_rand_int_range(random, -4, 3);
    form.change[PARAM_BETA] = FACTOR_STEPS * g_rand_int_range(random, -3, 4);
    return form;
}

static Shape random_shape(GRand *random, int longest_k)
{
    int m = g_rand_int_range(random, 4, 9), k = g_rand_int_range(random, 1, longest_k);
    return SHAPE(m, k, g_rand_int_range(random, 4, 9));
}

static void any_order_passes_and_one_slip_fails(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 1500; i++) {
        Shape shape = random_shape(random, i % 7 ? 20 : 400);
        Problem problem = {.shape = shape, .data = i % (DATA_POSITIVE + 1)};
        if (i % 5 < 2)
            problem.form = random_form(random);
        problem.types = random_types(random);
        assert_true(problem_draw(&problem, random));
        multiply(&problem, random, 53);
        assert_int_equal(problem_verify(&problem, random).wrong, 0);

        int place = g_rand_int_range(random, 0, shape.m * shape.n);
        bool is_exact = problem.types.arithmetic == ELEMENT_INT ||
                        (problem.data == DATA_WHOLE && !form_is_scaled(&problem.form));
        problem.values[MATRIX_C][place] += is_exact ? 1 : NAN;
        Errors errors = problem_verify(&problem, random);
        assert_int_equal(errors.wrong, 1);
        assert_int_equal(errors.row * shape.n + errors.column, place);
        problem_clear(&problem);
    }
}

static void half_products_fail_at_any_depth(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    Problem problem = {.data = DATA_SPARSE};
    for (int i = 0; i < 50; i++) {
        problem.shape = random_shape(random, 5000);
        assert_true(problem_draw(&problem, random));
        multiply(&problem, random, 11);
        assert_true(problem_verify(&problem, random).wrong > 0);
    }
    problem_clear(&problem);
}

static void every_half_keeps_its_bits(G_GNUC_UNUSED void **state)
{
    assert_true(element_decode(ELEMENT_HALF, 0x3c00) == 1 && element_decode(ELEMENT_HALF, 0xfbff) == -65504);
    for (guint64 bits = 0; bits < 0x7c00; bits++)
        assert_int_equal(element_encode(ELEMENT_HALF, element_decode(ELEMENT_HALF, bits)), bits);
}

// In any form, a change to any one byte of the staging area is noticed.
static void no_byte_goes_unwatched(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 600; i++) {
        Problem problem = {random_shape(random, 9), random_form(random)};
        problem.types = random_types(random);
        assert_true(problem_draw(&problem, random));
        const StagingLayout layout = staging_layout(&problem, true);
        g_autofree char *staging = g_malloc(layout.size);
        staging_pack(staging, &layout, &problem, (Fill){0});
        const Region region = layout.regions[i % MATRIX_COUNT];
        const bool is_touched = i % 5;
        staging[region.start + region.guard + g_rand_int_range(random, -8, (int)region.size + 8)] ^=
            (char)is_touched;

        const Damage damage = staging_unpack(staging, &layout, &problem, (Fill){0});
        int changes = memchr(problem.marks, MARK_RIGHT, problem_count(&problem, MATRIX_C)) != NULL;
        for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
            changes += damage.outside[matrix] + damage.changed[matrix];
        assert_int_equal(changes, is_touched);
        problem_clear(&problem);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_order_passes_and_one_slip_fails),
        cmocka_unit_test(half_products_fail_at_any_depth),
        cmocka_unit_test(every_half_keeps_its_bits),
        cmocka_unit_test(no_byte_goes_unwatched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
