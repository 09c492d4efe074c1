// Searches three families of wrong formulas: terms left out or repeated, matrices indexed the wrong way, and
// other factors than alpha and beta.
#include "cldiag/matmul/diagnose/formula.h"

#include <math.h>
#include <string.h>

enum {
    MAX_PERIOD = 64,
    MAX_FREE_RANGE = 2048,
    MAX_LAYOUT_WORK = 1 << 18,
    MAX_INDEXINGS = 40,
    LEAST_MATCHES = 3
};

static double term(const Problem *problem, size_t place, int k)
{
    const Shape shape = problem->shape;
    return problem->values[MATRIX_A][place / shape.n * shape.k + k] *
           problem->values[MATRIX_B][(size_t)k * shape.n + place % shape.n];
}

static double faulty_sum(const Problem *problem, size_t place, TermFault fault)
{
    double sum = 0;
    for (int k = 0; k < problem->shape.k; k++)
        sum += term(problem, place, k) *
               (1 + (k % fault.period >= fault.first && k % fault.period < fault.end) * fault.extra);
    return sum;
}

static bool explains_all(const Problem *problem, size_t first_wrong, TermFault fault)
{
    for (size_t place = first_wrong; place < shape_elements(problem->shape, MATRIX_C); place++)
        if (problem->marks[place] == MARK_WRONG &&
            faulty_sum(problem, place, fault) != problem->values[MATRIX_C][place])
            return false;
    return true;
}

// Fits a range of terms to one wrong element, and then checks it on the others.
static TermFault find_with_period(const Problem *problem, size_t place, int period, double *prefix)
{
    memset(prefix, 0, (period + 1) * sizeof *prefix);
    for (int k = 0; k < problem->shape.k; k++)
        prefix[k % period + 1] += term(problem, place, k);
    for (int i = 0; i < period; i++)
        prefix[i + 1] += prefix[i];
    const double excess = problem->values[MATRIX_C][place] - prefix[period];

    for (int end = period; end > 0; end--)
        for (int first = end == period || period <= MAX_FREE_RANGE ? end - 1 : 0; first >= 0; first--) {
            double extra = excess / (prefix[end] - prefix[first]);
            // An index that is clamped to the edge repeats the last term many times.
            int most = first == problem->shape.k - 1 ? MAX_PERIOD : 1;
            if (!(extra >= -1 && extra <= most) || extra != floor(extra))
                continue;
            TermFault fault = {(int)extra, first, end, period};
            if (explains_all(problem, place, fault))
                return fault;
        }
    return (TermFault){0};
}

TermFault formula_find_terms(const Problem *problem)
{
    size_t place = 0, count = shape_elements(problem->shape, MATRIX_C);
    while (place < count && problem->marks[place] != MARK_WRONG)
        place++;
    if (place == count || form_batch(&problem->form) > 1)
        return (TermFault){0};
    double *prefix = g_new(double, problem->shape.k + 1);
    TermFault fault = find_with_period(problem, place, problem->shape.k, prefix);
    for (int period = 2; !fault.extra && period <= MIN(MAX_PERIOD, problem->shape.k - 1); period++)
        fault = find_with_period(problem, place, period, prefix);
    g_free(prefix);
    return fault;
}

// The place of the element that is really at this index of the buffer; -1 where there is none.
static int64_t place_at(const Storage *real, size_t index)
{
    if (index < real->offset)
        return -1;
    const size_t number = real->stride ? (index - real->offset) / real->stride : 0;
    const size_t rest = index - real->offset - number * real->stride;
    const size_t line = rest / real->pitch, along = rest % real->pitch;
    if (number >= real->count || line >= real->lines || along >= real->width)
        return -1;
    return (int64_t)(number * real->lines * real->width +
                     (real->by_columns ? along * real->lines + line : line * real->width + along));
}

typedef struct {
    Indexing items[MAX_INDEXINGS];
    int64_t *places[MAX_INDEXINGS]; // for each element of each product, the one that the kernel takes for it
    int count;
} Indexings;

static void add_indexing(Indexings *list, const Problem *problem, Matrix matrix, Indexing way)
{
    size_t *fields[] = {[PARAM_LD] = &way.storage.pitch,
                        [PARAM_OFFSET] = &way.storage.offset,
                        [PARAM_STRIDE] = &way.storage.stride};
    if (way.field)
        *fields[way.field] = way.value;
    for (int i = 0; i < list->count; i++) {
        const Storage *known = &list->items[i].storage;
        if (known->by_columns == way.storage.by_columns && known->pitch == way.storage.pitch &&
            known->offset == way.storage.offset && known->stride == way.storage.stride)
            return;
    }
    const Storage real = form_storage(&problem->form, problem->shape, matrix);
    const size_t rows = problem->shape.size[matrix_rows(matrix)],
                 columns = problem->shape.size[matrix_columns(matrix)];
    const size_t count = rows * columns * form_batch(&problem->form);
    int64_t *places = g_new(int64_t, count);
    for (size_t i = 0; i < count; i++)
        places[i] =
            place_at(&real, storage_index(&way.storage, i / columns / rows, i / columns % rows, i % columns));
    list->items[list->count] = way;
    list->places[list->count++] = places;
}

// The right way comes first. A wrong pitch is the right one rounded up, a dimension, or that of another
// matrix. A wrong offset or stride is zero, or again another's.
static void list_indexings(Indexings *list, const Problem *problem, Matrix matrix)
{
    const Shape shape = problem->shape;
    const Form *form = &problem->form;
    const Storage real = form_storage(form, shape, matrix);
#define ADD(...) add_indexing(list, problem, matrix, (Indexing){storage, transposed, __VA_ARGS__})
    for (int transposed = 0; transposed <= 1; transposed++) {
        Storage storage = real;
        storage.by_columns = real.by_columns != transposed;
        storage.pitch = transposed && real.pitch == real.width ? real.lines : real.pitch;
        ADD(0);
        for (int tile = 4; tile <= 64 && !transposed; tile *= 2)
            ADD(PARAM_LD, round_up((int64_t)real.width, tile), MATRIX_COUNT, true);
        for (Dim dim = 0; dim < DIM_COUNT; dim++)
            ADD(PARAM_LD, shape.size[dim], MATRIX_COUNT);
        for (Matrix other = 0; other < MATRIX_COUNT; other++)
            ADD(PARAM_LD, form_storage(form, shape, other).pitch, other);
    }
    const Storage storage = real;
    const bool transposed = false, is_batch = form_batch(form) > 1;
    ADD(PARAM_OFFSET, 0, MATRIX_COUNT);
    if (is_batch)
        ADD(PARAM_STRIDE, 0, MATRIX_COUNT);
    for (Matrix other = 0; other < MATRIX_COUNT; other++) {
        ADD(PARAM_OFFSET, form_storage(form, shape, other).offset, other);
        if (is_batch) {
            ADD(PARAM_STRIDE, shape_elements(shape, other), MATRIX_COUNT);
            ADD(PARAM_STRIDE, form_storage(form, shape, other).stride, other);
        }
    }
#undef ADD
}

static void multiply_as(const Problem *problem, const int64_t *in_a, const int64_t *in_b, double *product)
{
    const size_t m = problem->shape.m, k = problem->shape.k, n = problem->shape.n;
    const double *a = problem->values[MATRIX_A], *b = problem->values[MATRIX_B];
    memset(product, 0, problem_count(problem, MATRIX_C) * sizeof *product);
    for (size_t row = 0; row < m * form_batch(&problem->form); row++)
        for (size_t t = 0; t < k; t++) {
            const int64_t left = in_a[row * k + t], *right = in_b + (row / m * k + t) * n;
            for (size_t j = 0; j < n && left >= 0; j++)
                product[row * n + j] += right[j] < 0 ? 0 : a[left] * b[right[j]];
        }
}

// The wrong elements that storing this product in this way accounts for. Zeros come too easily to count.
static size_t count_matches(const Problem *problem, const double *product, const int64_t *in_c)
{
    size_t matches = 0;
    for (size_t i = 0, count = problem_count(problem, MATRIX_C); i < count; i++)
        matches += in_c[i] >= 0 && problem->marks[in_c[i]] == MARK_WRONG && product[i] != 0 &&
                   product[i] == problem->values[MATRIX_C][in_c[i]];
    return matches;
}

IndexFault formula_find_layout(const Problem *problem)
{
    IndexFault best = {0};
    if (shape_work(problem->shape) * form_batch(&problem->form) > MAX_LAYOUT_WORK)
        return best;
    size_t wrong = 0;
    for (size_t place = 0; place < problem_count(problem, MATRIX_C); place++)
        wrong += problem->marks[place] == MARK_WRONG && problem->values[MATRIX_C][place] != 0;
    // Where a pitch makes rows overlap, some stores are lost, so not every element can match.
    size_t to_beat = MAX(LEAST_MATCHES - 1, wrong / 2);

    Indexings ways[MATRIX_COUNT] = {0};
    const Indexings *of_a = &ways[MATRIX_A], *of_b = &ways[MATRIX_B], *of_c = &ways[MATRIX_C];
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        list_indexings(&ways[matrix], problem, matrix);
    double *product = g_new(double, problem_count(problem, MATRIX_C));
    for (int a = 0; a < of_a->count && to_beat < wrong; a++)
        for (int b = 0; b < of_b->count && to_beat < wrong; b++) {
            multiply_as(problem, of_a->places[a], of_b->places[b], product);
            for (int c = 0; c < of_c->count; c++) {
                size_t matches = count_matches(problem, product, of_c->places[c]);
                if (matches > to_beat) {
                    to_beat = matches;
                    best = (IndexFault){true, {of_a->items[a], of_b->items[b], of_c->items[c]}};
                }
            }
        }
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        for (int i = 0; i < ways[matrix].count; i++)
            g_free(ways[matrix].places[i]);
    g_free(product);
    return best;
}

bool formula_carries_sum(const Problem *problem)
{
    const size_t step = shape_elements(problem->shape, MATRIX_C), count = problem_count(problem, MATRIX_C);
    const double *result = problem->values[MATRIX_C];
    for (size_t i = step; i < count; i++)
        if (result[i] != result[i - step] + problem_product(problem, i))
            return false;
    return count > step + LEAST_MATCHES;
}

// Fits the two factors to the wrong elements by least squares, and keeps them if they fit each of those.
FactorFault formula_find_factors(const Problem *problem)
{
    double pp = 0, pc = 0, cc = 0, pr = 0, cr = 0; // sums of products of: A B, the old C, and the result
    const size_t count = problem_count(problem, MATRIX_C);
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++)
        if (problem->marks[i] != MARK_RIGHT) {
            const double p = problem_product(problem, i), c = problem->old_c ? problem->old_c[i] : 0,
                         r = problem->values[MATRIX_C][i];
            pp += p * p, pc += p * c, cc += c * c, pr += p * r, cr += c * r;
            wrong++;
        }
    const double determinant = cc ? pp * cc - pc * pc : pp;
    const int *change = problem->form.change;
    if (wrong <= LEAST_MATCHES || !determinant || change[PARAM_ALPHA] % FACTOR_STEPS ||
        change[PARAM_BETA] % FACTOR_STEPS)
        return (FactorFault){0};
    // The factors that were passed are whole, and so is any that is made of them.
    const FactorFault fault = {true, rint((cc ? pr * cc - cr * pc : pr) / determinant),
                               rint((cr * pp - pr * pc) / determinant)};
    for (size_t i = 0; i < count; i++) {
        const double fitted = fault.of_product * problem_product(problem, i) +
                              (problem->old_c ? fault.of_c * problem->old_c[i] : 0);
        if (problem->marks[i] != MARK_RIGHT &&
            !(fabs(fitted - problem->values[MATRIX_C][i]) <= 0x1p-9 * fabs(fitted)))
            return (FactorFault){0};
    }
    // Elements that stay as they were are those that the kernel never reached, unless all do.
    return fault.of_product || wrong > count / 8 * 7 ? fault : (FactorFault){0};
}
