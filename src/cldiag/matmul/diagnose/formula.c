// Searches two families of wrong formulas: terms left out or repeated, and matrices indexed the wrong way.
#include "cldiag/matmul/diagnose/formula.h"

#include <math.h>
#include <string.h>

enum {
    MAX_PERIOD = 64,
    MAX_FREE_RANGE = 2048,
    MAX_LAYOUT_WORK = 1 << 18,
    MAX_INDEXINGS = 16,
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
    if (place == count)
        return (TermFault){0};
    double *prefix = g_new(double, problem->shape.k + 1);
    TermFault fault = find_with_period(problem, place, problem->shape.k, prefix);
    for (int period = 2; !fault.extra && period <= MIN(MAX_PERIOD, problem->shape.k - 1); period++)
        fault = find_with_period(problem, place, period, prefix);
    g_free(prefix);
    return fault;
}

typedef struct {
    const Problem *problem;
    bool column_major;
} Storage;

// Where the element that the kernel takes for (row, column) really is, counting by rows; -1 for outside.
static int64_t locate(Storage storage, Matrix matrix, Indexing indexing, int64_t row, int64_t column)
{
    const Shape shape = storage.problem->shape;
    const int64_t rows = shape.size[matrix_rows(matrix)], columns = shape.size[matrix_columns(matrix)];
    int64_t offset = storage.column_major != indexing.transposed
                         ? column * (indexing.pitch ? indexing.pitch : rows) + row
                         : row * (indexing.pitch ? indexing.pitch : columns) + column;
    if (offset >= rows * columns)
        return -1;
    return storage.column_major ? offset % rows * columns + offset / rows : offset;
}

// The right way comes first. A wrong pitch is the right one rounded up, or another dimension.
static int list_indexings(Storage storage, Matrix matrix, Indexing indexings[MAX_INDEXINGS])
{
    const Shape shape = storage.problem->shape;
    int count = 0;
    for (int transposed = 0; transposed <= 1; transposed++) {
        int own =
            shape.size[storage.column_major != transposed ? matrix_rows(matrix) : matrix_columns(matrix)];
        indexings[count++] = (Indexing){transposed};
        for (int tile = 4; tile <= 64 && !transposed; tile *= 2)
            if (own % tile)
                indexings[count++] = (Indexing){transposed, (int)round_up(own, tile), true};
        for (Dim dim = 0; dim < DIM_COUNT; dim++)
            if (shape.size[dim] != own)
                indexings[count++] = (Indexing){transposed, shape.size[dim]};
    }
    return count;
}

static void gather(Storage storage, Matrix matrix, Indexing indexing, double *seen)
{
    const Shape shape = storage.problem->shape;
    for (int row = 0; row < shape.size[matrix_rows(matrix)]; row++)
        for (int column = 0; column < shape.size[matrix_columns(matrix)]; column++) {
            int64_t place = locate(storage, matrix, indexing, row, column);
            *seen++ = place < 0 ? 0 : storage.problem->values[matrix][place];
        }
}

static double *multiply_as(Storage storage, Indexing of_a, Indexing of_b)
{
    const Shape shape = storage.problem->shape;
    double *a = g_new0(double, shape_elements(shape, MATRIX_A));
    double *b = g_new0(double, shape_elements(shape, MATRIX_B));
    gather(storage, MATRIX_A, of_a, a);
    gather(storage, MATRIX_B, of_b, b);
    double *product = g_new0(double, shape_elements(shape, MATRIX_C));
    for (int i = 0; i < shape.m; i++)
        for (int k = 0; k < shape.k; k++)
            for (int j = 0; j < shape.n; j++)
                product[i * shape.n + j] += a[i * shape.k + k] * b[k * shape.n + j];
    g_free(a);
    g_free(b);
    return product;
}

// The wrong elements that storing this product in this way accounts for. Zeros come too easily to count.
static size_t count_matches(Storage storage, const double *product, Indexing of_c)
{
    const Problem *problem = storage.problem;
    size_t matches = 0;
    for (int row = 0; row < problem->shape.m; row++)
        for (int column = 0; column < problem->shape.n; column++, product++) {
            int64_t place = locate(storage, MATRIX_C, of_c, row, column);
            matches += place >= 0 && problem->marks[place] == MARK_WRONG && *product != 0 &&
                       *product == problem->values[MATRIX_C][place];
        }
    return matches;
}

IndexFault formula_find_layout(const Problem *problem, bool column_major)
{
    IndexFault best = {0};
    if (shape_work(problem->shape) > MAX_LAYOUT_WORK)
        return best;
    size_t wrong = 0;
    for (size_t place = 0; place < shape_elements(problem->shape, MATRIX_C); place++)
        wrong += problem->marks[place] == MARK_WRONG && problem->values[MATRIX_C][place] != 0;
    // Where a pitch makes rows overlap, some stores are lost, so not every element can match.
    size_t to_beat = MAX(LEAST_MATCHES - 1, wrong / 2);

    const Storage storage = {problem, column_major};
    Indexing ways[MATRIX_COUNT][MAX_INDEXINGS];
    int counts[MATRIX_COUNT];
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        counts[matrix] = list_indexings(storage, matrix, ways[matrix]);
    for (int a = 0; a < counts[MATRIX_A]; a++)
        for (int b = 0; b < counts[MATRIX_B]; b++) {
            g_autofree double *product = multiply_as(storage, ways[MATRIX_A][a], ways[MATRIX_B][b]);
            for (int c = 0; c < counts[MATRIX_C]; c++) {
                size_t matches = count_matches(storage, product, ways[MATRIX_C][c]);
                if (matches > to_beat) {
                    to_beat = matches;
                    best = (IndexFault){true, {ways[MATRIX_A][a], ways[MATRIX_B][b], ways[MATRIX_C][c]}};
                }
            }
        }
    return best;
}
