// Draws the inputs of a product, and verifies its result.
#include "cldiag/matmul/run/problem.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { SPARSE_TERMS = 2, WHOLE_LIMIT = 40, WIDE_EXPONENT = 30, FACTOR_HEADROOM = 4 };

static const double SMALLEST_HALF = 0x1p-14; // a device may flush what is below it

size_t problem_count(const Problem *problem, Matrix matrix)
{
    return shape_elements(problem->shape, matrix) *
           (problem->form.shared >> matrix & 1 ? 1 : form_batch(&problem->form));
}

static bool is_integer(const Problem *problem)
{
    return !elements[problem->types.arithmetic].is_floating;
}

// Every whole number up to this is exact, both in the arithmetic and in C.
static double exact_range(const Problem *problem)
{
    const Types types = problem->types;
    return 1 << MIN(FLT_MANT_DIG,
                    MIN(elements[types.arithmetic].digits, elements[types.of[MATRIX_C]].digits));
}

// The most that a sum of integers may come to.
static double integer_range(const Problem *problem)
{
    return form_is_scaled(&problem->form) ? G_MAXINT32 / FACTOR_HEADROOM : G_MAXINT32;
}

// From -limit to limit, and never zero.
static double draw_whole(GRand *random, double limit)
{
    guint32 bits = g_rand_int(random);
    gint64 magnitude = 1 + (gint64)((bits >> 1) * (guint64)MAX(limit, 1) >> 31);
    return (double)(bits & 1 ? magnitude : -magnitude);
}

// The same, as far as the type of an operand allows.
static double draw_integer(const Problem *problem, Matrix matrix, GRand *random, double limit)
{
    const Element element = problem->types.of[matrix];
    if (elements[element].size > 1)
        return draw_whole(random, limit);
    double value = draw_whole(random, MIN(limit, (1 << elements[element].digits) - 1));
    return element == ELEMENT_UINT8 ? fabs(value) : value;
}

// With every bit of the type in use. `terms` such products add up without overflow.
static double draw_full(const Problem *problem, Matrix matrix, GRand *random, int terms)
{
    if (is_integer(problem))
        return draw_integer(problem, matrix, random, sqrt(integer_range(problem) / terms));
    const Element element = problem->types.of[matrix];
    double value = g_rand_double_range(random, -1.5, 1.5);
    return element_decode(element, element_encode(element, value + copysign(0.5, value)));
}

static void draw_operand(Problem *problem, Matrix matrix, GRand *random)
{
    const Data data = problem->data;
    const double limit =
        MIN(data == DATA_WHOLE ? WHOLE_LIMIT : 3, sqrt(exact_range(problem) / problem->shape.k));
    double *values = problem->values[matrix];
    for (size_t i = 0, count = problem_count(problem, matrix); i < count; i++)
        if (data == DATA_FULL || data == DATA_WIDE)
            values[i] = draw_full(problem, matrix, random, problem->shape.k);
        else if (data == DATA_SPARSE)
            values[i] = matrix == MATRIX_A || g_rand_int(random) % 8 == 0
                            ? 0
                            : draw_full(problem, matrix, random, SPARSE_TERMS);
        else if (data == DATA_POSITIVE)
            values[i] = fabs(draw_whole(random, limit));
        else
            values[i] = draw_integer(problem, matrix, random, limit);
}

static void scatter_terms(Problem *problem, GRand *random)
{
    for (size_t i = 0; i < problem_count(problem, MATRIX_A) / problem->shape.k * SPARSE_TERMS; i++) {
        size_t place = i / SPARSE_TERMS * problem->shape.k + g_rand_int_range(random, 0, problem->shape.k);
        problem->values[MATRIX_A][place] = draw_full(problem, MATRIX_A, random, SPARSE_TERMS);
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
    const double small = 3, large = integer_range(problem) / small / (double)k;
    for (size_t t = 0; t < k; t++) {
        bool in_a = g_rand_boolean(random);
        for (size_t i = 0; i < m; i++)
            problem->values[MATRIX_A][i * k + t] =
                draw_integer(problem, MATRIX_A, random, in_a ? large : small);
        for (size_t j = 0; j < n; j++)
            problem->values[MATRIX_B][t * n + j] =
                draw_integer(problem, MATRIX_B, random, in_a ? small : large);
    }
}

static bool has_half(const Problem *problem)
{
    const Element *of = problem->types.of;
    return of[MATRIX_A] == ELEMENT_HALF || of[MATRIX_B] == ELEMENT_HALF || of[MATRIX_C] == ELEMENT_HALF;
}

static bool make_room(Problem *problem)
{
    // Linux grants more memory than it has, and kills the process that uses it. An element takes a double
    // here, and its own size in the staging area and on a CPU device.
    double bytes = 0;
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        bytes += (double)problem_count(problem, matrix) *
                 (double)(sizeof(double) + 2 * elements[problem->types.of[matrix]].size);
    problem_clear(problem);
    if (bytes > (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE))
        return false;
    const size_t results = problem_count(problem, MATRIX_C);
    bool has_room = (problem->marks = g_try_malloc(results)) &&
                    (!problem->form.change[PARAM_BETA] || (problem->old_c = g_try_new(double, results)));
    for (Matrix matrix = 0; matrix < MATRIX_COUNT && has_room; matrix++)
        has_room = (problem->values[matrix] = g_try_new0(double, problem_count(problem, matrix)));
    return has_room;
}

bool problem_draw(Problem *problem, GRand *random)
{
    if (!make_room(problem))
        return false;
    draw_operand(problem, MATRIX_A, random);
    draw_operand(problem, MATRIX_B, random);
    for (size_t i = 0; problem->old_c && i < problem_count(problem, MATRIX_C); i++)
        problem->old_c[i] = draw_whole(random, WHOLE_LIMIT);
    if (problem->data == DATA_SPARSE)
        scatter_terms(problem, random);
    // Half has no range to spare, and a shared operand would overflow the other products of a batch.
    if (problem->data == DATA_WIDE && !has_half(problem) && form_batch(&problem->form) == 1)
        (is_integer(problem) ? widen_ints : widen_floats)(problem, random);
    return true;
}

void problem_clear(Problem *problem)
{
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        g_clear_pointer(&problem->values[matrix], g_free);
    g_clear_pointer(&problem->old_c, g_free);
    g_clear_pointer(&problem->marks, g_free);
}

// The row of A, and the matrix B, that give this row of C.
static const double *row_of_a(const Problem *problem, size_t row)
{
    return problem->values[MATRIX_A] + row * problem->shape.k % problem_count(problem, MATRIX_A);
}

static const double *matrix_b(const Problem *problem, size_t row)
{
    return problem->values[MATRIX_B] + row / problem->shape.m * shape_elements(problem->shape, MATRIX_B) %
                                           problem_count(problem, MATRIX_B);
}

double problem_product(const Problem *problem, size_t place)
{
    const size_t n = problem->shape.n;
    const double *a = row_of_a(problem, place / n), *b = matrix_b(problem, place / n) + place % n;
    double sum = 0;
    for (int k = 0; k < problem->shape.k; k++)
        sum += a[k] * b[k * n];
    return sum;
}

// Where K is past the exact range, the terms are 1 and -1, whose sums stay far below it.
static bool is_exact(const Problem *problem)
{
    const Data data = problem->data;
    const double longest = exact_range(problem) * (data == DATA_POSITIVE ? 1 : 16);
    return is_integer(problem) || ((data == DATA_WHOLE || data == DATA_TINY || data == DATA_POSITIVE) &&
                                   !form_is_scaled(&problem->form) && problem->shape.k <= longest);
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
    const double *left = row_of_a(problem, row), *right = matrix_b(problem, row);
    memset(sums, 0, n * sizeof *sums);
    memset(magnitudes, 0, n * sizeof *magnitudes);
    int terms = 0;
    for (size_t t = 0; t < k; t++) {
        const double a = left[t], *b = right + t * n;
        terms += a != 0;
        for (size_t j = 0; a != 0 && j < n; j++) {
            sums[j] += a * b[j];
            magnitudes[j] += fabs(a * b[j]);
        }
    }
    return terms;
}

static double epsilon(Element element)
{
    return ldexp(1, 1 - elements[element].digits);
}

// How far an element may be off: by a share of the sum of its terms' magnitudes, by a share of its own size,
// and by a fixed amount.
typedef struct {
    double of_terms, of_result, fixed;
} Tolerance;

// A sum of n products, in any order and with any rounding mode, is off by at most (1 + e)^n - 1 times the sum
// of their magnitudes, where e is the type's epsilon. Two more roundings allow for alpha and beta, and two
// for a C that is narrower. In double, a kernel that rounds to nearest uses half of this, and the reference
// the other half.
static Tolerance tolerance(const Problem *problem, int terms)
{
    const double in_sum = epsilon(problem->types.arithmetic), in_c = epsilon(problem->types.of[MATRIX_C]);
    if (is_exact(problem))
        return (Tolerance){0};
    return (Tolerance){MIN(expm1((terms + 2) * log1p(in_sum)), FLT_MAX), in_c > in_sum ? 2 * in_c : 0,
                       has_half(problem) ? SMALLEST_HALF : 0};
}

static void verify_row(Problem *problem, int row, double *sums, double *magnitudes, Errors *errors)
{
    const Tolerance allowed = tolerance(problem, multiply_row(problem, row, sums, magnitudes));
    const double alpha = form_value(&problem->form, problem->shape, PARAM_ALPHA),
                 beta = form_value(&problem->form, problem->shape, PARAM_BETA);
    for (int j = 0; j < problem->shape.n; j++) {
        const size_t place = (size_t)row * problem->shape.n + j;
        const double product = alpha * sums[j], kept = problem->old_c ? beta * problem->old_c[place] : 0;
        const double got = problem->values[MATRIX_C][place], error = fabs(got - (product + kept));
        const double magnitude = fabs(alpha) * magnitudes[j] + fabs(kept);
        if (error <=
            allowed.of_terms * magnitude + allowed.of_result * (fabs(product) + fabs(kept)) + allowed.fixed) {
            problem->marks[place] = MARK_RIGHT;
            continue;
        }
        if (problem->marks[place] == MARK_UNWRITTEN)
            errors->unwritten++;
        else
            problem->marks[place] = MARK_WRONG;
        errors->worst_error = MAX(errors->worst_error, isnan(error) ? INFINITY : error / magnitude);
        if (errors->wrong++ == 0)
            *errors = (Errors){1, errors->unwritten, row, j, got, product + kept, errors->worst_error};
    }
}

Errors problem_verify(Problem *problem, GRand *random)
{
    Errors errors = {0};
    const size_t n = problem->shape.n;
    const int batch = form_batch(&problem->form);
    bool is_one_plain_product = batch == 1 && !form_is_scaled(&problem->form);
    bool *right = is_exact(problem) && is_one_plain_product ? find_right_rows(problem, random) : NULL;
    double *sums = g_new(double, 2 * n), *magnitudes = sums + n;
    for (int row = 0; row < batch * problem->shape.m; row++)
        if (!right || !right[row] || memchr(problem->marks + row * n, MARK_UNWRITTEN, n))
            verify_row(problem, row, sums, magnitudes, &errors);
    g_free(sums);
    g_free(right);
    return errors;
}
