// Lays out, fills and reads back the memory that a kernel works on.
#include "cldiag/matmul/run/staging.h"

#include <string.h>

// In elements. A zone is a whole number of steps, which suits any device's alignment of sub-buffers.
enum { GUARD_STEP = 2048, GUARD_ROWS = 64, MAX_GUARD = 1 << 17 };

// The patterns of the guard zones are numbered as their matrices.
enum { PATTERN_POISON = MATRIX_COUNT };

typedef union {
    float as_float;
    gint32 as_int;
    double as_double;
    guint64 bits;
} Cell;

// A signalling NaN, which even the addition of zero changes, and as an int a large odd number.
static Cell pattern(Element element, unsigned number)
{
    guint32 payload = 0x1a5a51 + number * 0x010102;
    if (element == ELEMENT_DOUBLE)
        return (Cell){.bits = G_GUINT64_CONSTANT(0x7ff4000000000000) | payload};
    return (Cell){.as_int = (gint32)(0x7f800000 | payload)};
}

static Cell encode(Element element, double value)
{
    return element == ELEMENT_FLOAT ? (Cell){.as_float = (float)value}
           : element == ELEMENT_INT ? (Cell){.as_int = (gint32)value}
                                    : (Cell){.as_double = value};
}

static double decode(Element element, Cell cell)
{
    return element == ELEMENT_FLOAT ? (double)cell.as_float
           : element == ELEMENT_INT ? cell.as_int
                                    : cell.as_double;
}

static Cell load(Element element, const char *cells, size_t index)
{
    return element == ELEMENT_DOUBLE ? (Cell){.bits = ((const guint64 *)cells)[index]}
                                     : (Cell){.as_int = ((const gint32 *)cells)[index]};
}

static void store(Element element, char *cells, size_t index, Cell cell)
{
    if (element == ELEMENT_DOUBLE)
        ((guint64 *)cells)[index] = cell.bits;
    else
        ((gint32 *)cells)[index] = cell.as_int;
}

static bool same(Element element, Cell a, Cell b)
{
    return element == ELEMENT_DOUBLE ? a.bits == b.bits : a.as_int == b.as_int;
}

static void fill_cells(Element element, char *cells, size_t size, Cell cell)
{
    for (size_t i = 0, count = size / element_size(element); i < count; i++)
        store(element, cells, i, cell);
}

static bool is_filled(Element element, const char *cells, size_t size, Cell cell)
{
    size_t step = element_size(element);
    return !size ||
           (same(element, load(element, cells, 0), cell) && !memcmp(cells, cells + step, size - step));
}

static Cell guard_cell(Element element, Fill fill, Matrix matrix)
{
    return fill.zero_guards[matrix] ? (Cell){.bits = 0} : pattern(element, matrix);
}

static Cell start_of_c(Element element, Fill fill)
{
    return fill.zero_c     ? (Cell){.bits = 0}
           : fill.finite_c ? encode(element, -1987654321)
                           : pattern(element, PATTERN_POISON);
}

StagingLayout staging_layout(Shape shape, Element element, bool guarded)
{
    StagingLayout layout = {0};
    size_t longest = MAX(shape.m, MAX(shape.k, shape.n));
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        size_t count = shape_elements(shape, matrix);
        size_t guard = guarded ? round_up(MIN(MAX(count, GUARD_ROWS * longest), MAX_GUARD), GUARD_STEP) : 0;
        Region region = {layout.size, guard * element_size(element), count * element_size(element)};
        layout.regions[matrix] = region;
        layout.size += round_up(region_extent(region), GUARD_STEP);
    }
    return layout;
}

// Where an element lies in memory. `place` counts by rows.
static size_t index_of(const Problem *problem, Matrix matrix, Fill fill, size_t place)
{
    if (!fill.column_major)
        return place;
    size_t rows = problem->shape.size[matrix_rows(matrix)];
    size_t columns = problem->shape.size[matrix_columns(matrix)];
    return place % columns * rows + place / columns;
}

static void write_input(char *cells, const Problem *problem, Matrix matrix, Fill fill)
{
    for (size_t place = 0, count = shape_elements(problem->shape, matrix); place < count; place++)
        store(problem->element, cells, index_of(problem, matrix, fill, place),
              encode(problem->element, problem->values[matrix][place]));
}

void staging_pack(char *staging, const StagingLayout *layout, const Problem *problem, Fill fill)
{
    const Element element = problem->element;
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        Region region = layout->regions[matrix];
        char *cells = staging + region.start + region.guard;
        fill_cells(element, cells - region.guard, region.guard, guard_cell(element, fill, matrix));
        fill_cells(element, cells + region.size, region.guard, guard_cell(element, fill, matrix));
        if (matrix == MATRIX_C)
            fill_cells(element, cells, region.size, start_of_c(element, fill));
        else
            write_input(cells, problem, matrix, fill);
    }
}

static bool is_unchanged(const char *cells, const Problem *problem, Matrix matrix, Fill fill)
{
    for (size_t place = 0, count = shape_elements(problem->shape, matrix); place < count; place++) {
        Cell cell = load(problem->element, cells, index_of(problem, matrix, fill, place));
        if (decode(problem->element, cell) != problem->values[matrix][place])
            return false;
    }
    return true;
}

static void read_result(const char *cells, Problem *problem, Fill fill)
{
    const Element element = problem->element;
    const Cell start = start_of_c(element, fill);
    for (size_t place = 0, count = shape_elements(problem->shape, MATRIX_C); place < count; place++) {
        Cell cell = load(element, cells, index_of(problem, MATRIX_C, fill, place));
        problem->values[MATRIX_C][place] = decode(element, cell);
        problem->marks[place] = !fill.zero_c && same(element, cell, start) ? MARK_UNWRITTEN : MARK_RIGHT;
    }
}

Damage staging_unpack(const char *staging, const StagingLayout *layout, Problem *problem, Fill fill)
{
    Damage damage = {0};
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        Region region = layout->regions[matrix];
        const char *cells = staging + region.start + region.guard;
        Cell guard = guard_cell(problem->element, fill, matrix);
        damage.outside[matrix] = !is_filled(problem->element, cells - region.guard, region.guard, guard) ||
                                 !is_filled(problem->element, cells + region.size, region.guard, guard);
        if (matrix == MATRIX_C)
            read_result(cells, problem, fill);
        else
            damage.changed[matrix] = !is_unchanged(cells, problem, matrix, fill);
    }
    return damage;
}
