// Draws the inputs of a product, and verifies its result.
#include "cldiag/matmul/run/problem.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { SPARSE_TERMS = 2, WHOLE_LIMIT = 40, WIDE_EXPONENT = 30 };

// From -limit to limit, and never zero.
static double draw_whole(GRand *random, double limit)
{
    guint32 bits = g_rand_int(random);
    gint64 magnitude = 1 + (gint64)((bits >> 1) * (guint64)MAX(limit, 1) >> 31);
    return (double)(bits & 1 ? magnitude : -magnitude);
}

// With every bit of the type in use. `terms` such products add up without overflow.
static double draw_full(GRand *random, Element element, int terms)
{
    if (element == ELEMENT_INT)
        return draw_whole(random, sqrt((double)G_MAXINT32 / terms));
    double value = g_rand_double_range(random, -1.5, 1.5);
    value += copysign(0.5, value);
    return element == ELEMENT_FLOAT ? (float)value : value;
}

static double draw(const Problem *problem, Matrix matrix, GRand *random)
{
    switch (problem->data) {
    case DATA_WHOLE:
        return draw_whole(random, MIN(WHOLE_LIMIT, sqrt((double)(1 << FLT_MANT_DIG) / problem->shape.k)));
    case DATA_TINY:
        return draw_whole(random, 3);
    case DATA_POSITIVE:
        return fabs(draw_whole(random, 3));
    case DATA_SPARSE:
        return matrix == MATRIX_A || g_rand_int(random) % 8 == 0
                   ? 0
                   : draw_full(random, problem->element, SPARSE_TERMS);
    default:
        return draw_full(random, problem->element, problem->shape.k);
    }
}

static void scatter_terms(Problem *problem, GRand *random)
{
    for (size_t i = 0; i < (size_t)problem->shape.m * SPARSE_TERMS; i++) {
        size_t place = i / SPARSE_TERMS * problem->shape.k + g_rand_int_range(random, 0, problem->shape.k);
        problem->values[MATRIX_A][place] = draw_full(random, problem->element, SPARSE_TERMS);
    }
}

// Scales the rows of A and the columns of B, so the terms of one sum stay alike.
static void widen_floats(Problem *problem, GRand *random)
{
    const size_t m = problem->shape.m, k = problem->shape.k, n = problem->shape.n;
    for (size_t line = 0; line < m + n; line++) {
        double scale = ldexp(1, g_rand_int_range(random, -WIDE_EXPONENT, WIDE_EXPONENT + 1));
        for (size_t t = 0; t < k; t++)
            *(line < m ? &problem->values[MATRIX_A][line * k + t]
                       : &problem->values[MATRIX_B][t * n + line - m]) *= scale;
    }
}

// In each term one factor takes nearly all the bits.
static void widen_ints(Problem *problem, GRand *random)
{
    const size_t m = problem->shape.m, k = problem->shape.k, n = problem->shape.n;
    const double small = 3, large = G_MAXINT32 / small / (double)k;
    for (size_t t = 0; t < k; t++) {
        bool in_a = g_rand_boolean(random);
        for (size_t i = 0; i < m; i++)
            problem->values[MATRIX_A][i * k + t] = draw_whole(random, in_a ? large : small);
        for (size_t j = 0; j < n; j++)
            problem->values[MATRIX_B][t * n + j] = draw_whole(random, in_a ? small : large);
    }
}

void problem_draw(Problem *problem, Shape shape, Element element, Data data, GRand *random)
{
    problem->shape = shape;
    problem->element = element;
    problem->data = data;
    problem->marks = g_realloc(problem->marks, shape_elements(shape, MATRIX_C));
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        size_t count = shape_elements(shape, matrix);
        problem->values[matrix] = g_renew(double, problem->values[matrix], count);
        for (size_t i = 0; matrix != MATRIX_C && i < count; i++)
            problem->values[matrix][i] = draw(problem, matrix, random);
    }
    if (data == DATA_SPARSE)
        scatter_terms(problem, random);
    if (data == DATA_WIDE)
        (element == ELEMENT_INT ? widen_ints : widen_floats)(problem, random);
}

void problem_clear(Problem *problem)
{
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        g_free(problem->values[matrix]);
    g_free(problem->marks);
    *problem = (Problem){0};
}

static bool is_exact(const Problem *problem)
{
    Data data = problem->data;
    return problem->element == ELEMENT_INT || data == DATA_WHOLE || data == DATA_TINY ||
           data == DATA_POSITIVE;
}

// Modulo 2^64. False where a value is not a whole number of 32 bits.
static bool weigh(const double *values, const guint64 *weights, size_t count, guint64 *sum)
{
    *sum = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(values[i]) <= G_MAXINT32) || values[i] != (gint32)values[i])
            return false;
        *sum += (guint64)(gint64)values[i] * weights[i];
    }
    return true;
}

// Freivalds' method: row i of C is right if C r and A (B r) agree there, for a random r. A wrong row gets
// through with a chance below 2^-32.
static bool *find_right_rows(const Problem *problem, GRand *random)
{
    const size_t m = problem->shape.m, k = problem->shape.k, n = problem->shape.n;
    guint64 *r = g_new(guint64, n + k), *br = r + n;
    for (size_t j = 0; j < n; j++) {
        r[j] = g_rand_int(random);
        r[j] = r[j] << 32 | g_rand_int(random);
    }
    for (size_t t = 0; t < k; t++)
        weigh(problem->values[MATRIX_B] + t * n, r, n, &br[t]);
    bool *right = g_new0(bool, m);
    for (size_t i = 0; i < m; i++) {
        guint64 abr, cr;
        right[i] = weigh(problem->values[MATRIX_A] + i * k, br, k, &abr) &&
                   weigh(problem->values[MATRIX_C] + i * n, r, n, &cr) && abr == cr;
    }
    g_free(r);
    return right;
}

// One row of A B and of |A| |B|. Gives the number of terms that may be other than zero.
static int multiply_row(const Problem *problem, size_t row, double *restrict sums,
                        double *restrict magnitudes)
{
    const size_t k = problem->shape.k, n = problem->shape.n;
    memset(sums, 0, n * sizeof *sums);
    memset(magnitudes, 0, n * sizeof *magnitudes);
    int terms = 0;
    for (size_t t = 0; t < k; t++) {
        const double a = problem->values[MATRIX_A][row * k + t], *b = problem->values[MATRIX_B] + t * n;
        terms += a != 0;
        for (size_t j = 0; a != 0 && j < n; j++) {
            sums[j] += a * b[j];
            magnitudes[j] += fabs(a * b[j]);
        }
    }
    return terms;
}

// A sum of n products, in any order and with any rounding mode, is off by at most n e / (1 - n e) times the
// sum of their magnitudes, where e is the type's epsilon. Two more roundings allow for a scale factor.
// In double, a kernel that rounds to nearest uses half of this, and the reference the other half.
static double tolerance(const Problem *problem, int terms)
{
    double error = (terms + 2) * (problem->element == ELEMENT_FLOAT ? FLT_EPSILON : DBL_EPSILON);
    return is_exact(problem) ? 0 : error / (1 - error);
}

static void verify_row(Problem *problem, int row, double *sums, double *magnitudes, Errors *errors)
{
    const double allowed = tolerance(problem, multiply_row(problem, row, sums, magnitudes));
    for (int j = 0; j < problem->shape.n; j++) {
        size_t place = (size_t)row * problem->shape.n + j;
        double got = problem->values[MATRIX_C][place], error = fabs(got - sums[j]);
        if (problem->marks[place] == MARK_UNWRITTEN)
            errors->unwritten++;
        else if (error <= allowed * magnitudes[j])
            continue;
        else
            problem->marks[place] = MARK_WRONG;
        errors->worst_error = MAX(errors->worst_error, isnan(error) ? INFINITY : error / magnitudes[j]);
        if (errors->wrong++ == 0)
            *errors = (Errors){1, errors->unwritten, row, j, got, sums[j], errors->worst_error};
    }
}

Errors problem_verify(Problem *problem, GRand *random)
{
    Errors errors = {0};
    const size_t n = problem->shape.n;
    bool *right = is_exact(problem) ? find_right_rows(problem, random) : NULL;
    double *sums = g_new(double, 2 * n), *magnitudes = sums + n;
    for (int row = 0; row < problem->shape.m; row++)
        if (!right || !right[row] || memchr(problem->marks + row * n, MARK_UNWRITTEN, n))
            verify_row(problem, row, sums, magnitudes, &errors);
    g_free(sums);
    g_free(right);
    return errors;
}
