// Lays out, fills and reads back the memory that a kernel works on.
#include "cldiag/matmul/run/staging.h"

#include <string.h>

// In elements. A zone is a whole number of steps, which suits any device's alignment of sub-buffers.
enum { GUARD_STEP = 2048, GUARD_ROWS = 64, MAX_GUARD = 1 << 17 };

// The patterns of the guard zones are numbered as their matrices.
enum { PATTERN_POISON = MATRIX_COUNT };

// A signalling NaN, which even the addition of zero changes, and as an integer a large odd number.
static guint64 pattern(Element element, unsigned number)
{
    const guint32 payload = 0x1a5a51 + number * 0x010102;
    switch (elements[element].size) {
    case 8:
        return G_GUINT64_CONSTANT(0x7ff4000000000000) | payload;
    case 4:
        return 0x7f800000 | payload;
    default:
        return (element == ELEMENT_HALF ? 0x7d00 : 0) | (payload & 0xff);
    }
}

static guint64 guard_bits(Element element, Fill fill, Matrix matrix)
{
    return fill.zero_guards[matrix] ? 0 : pattern(element, matrix);
}

// What C starts as where beta is 0.
static guint64 poison_bits(Element element, Fill fill)
{
    return fill.zero_c     ? 0
           : fill.finite_c ? element_encode(element, element == ELEMENT_HALF ? -54321 : -1987654321)
                           : pattern(element, PATTERN_POISON);
}

StagingLayout staging_layout(const Problem *problem, bool guarded)
{
    StagingLayout layout = {0};
    const Shape shape = problem->shape;
    const size_t longest = MAX(shape.m, MAX(shape.k, shape.n));
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        const size_t count = form_storage(&problem->form, shape, matrix).size,
                     size = elements[problem->types.of[matrix]].size;
        if (count > SIZE_MAX / 4 / size)
            return (StagingLayout){0};
        size_t guard = guarded ? round_up(MIN(MAX(count, GUARD_ROWS * longest), MAX_GUARD), GUARD_STEP) : 0;
        Region region = {layout.size, guard * size, count * size};
        layout.regions[matrix] = region;
        layout.size += round_up(region_extent(region), GUARD_STEP);
    }
    return layout;
}

// Steps through the elements of a matrix, in the order of the problem's arrays.
typedef struct {
    Storage storage;
    size_t rows, columns;
    size_t number, row, column;
} Cursor;

static Cursor cursor_at_start(const Problem *problem, Matrix matrix)
{
    return (Cursor){form_storage(&problem->form, problem->shape, matrix),
                    problem->shape.size[matrix_rows(matrix)], problem->shape.size[matrix_columns(matrix)]};
}

// The element's index in its buffer.
static inline size_t cursor_next(Cursor *cursor)
{
    const size_t index = storage_index(&cursor->storage, cursor->number, cursor->row, cursor->column);
    if (++cursor->column == cursor->columns) {
        cursor->column = 0;
        cursor->row = (cursor->row + 1) % cursor->rows;
        cursor->number += cursor->row == 0;
    }
    return index;
}

// NULL for a C that starts as poison.
static const double *first_values(const Problem *problem, Matrix matrix)
{
    return matrix == MATRIX_C ? problem->old_c : problem->values[matrix];
}

void staging_pack(char *staging, const StagingLayout *layout, const Problem *problem, Fill fill)
{
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        const Element element = problem->types.of[matrix];
        const Region region = layout->regions[matrix];
        const size_t size = elements[element].size, extent = region_extent(region);
        char *start = staging + region.start;
        store_bits(start, size, 0, guard_bits(element, fill, matrix));
        for (size_t done = size; done < extent; done *= 2)
            memcpy(start + done, start, MIN(done, extent - done));

        const double *values = first_values(problem, matrix);
        const guint64 poison = poison_bits(element, fill);
        Cursor cursor = cursor_at_start(problem, matrix);
        for (size_t place = 0, count = problem_count(problem, matrix); place < count; place++)
            store_bits(start + region.guard, size, cursor_next(&cursor),
                       values ? element_encode(element, values[place]) : poison);
    }
}

// Each element that has been read is replaced by the guard pattern, so that all must then be that pattern.
Damage staging_unpack(char *staging, const StagingLayout *layout, Problem *problem, Fill fill)
{
    Damage damage = {0};
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++) {
        const Element element = problem->types.of[matrix];
        const Region region = layout->regions[matrix];
        const size_t size = elements[element].size;
        const guint64 guard = guard_bits(element, fill, matrix), poison = poison_bits(element, fill);
        const double *values = first_values(problem, matrix);
        char *start = staging + region.start;
        Cursor cursor = cursor_at_start(problem, matrix);
        for (size_t place = 0, count = problem_count(problem, matrix); place < count; place++) {
            const size_t index = cursor_next(&cursor);
            const guint64 bits = load_bits(start + region.guard, size, index);
            const double value = element_decode(element, bits);
            const bool is_unchanged = values ? value == values[place] : bits == poison && !fill.zero_c;
            store_bits(start + region.guard, size, index, guard);
            if (matrix == MATRIX_C) {
                problem->values[MATRIX_C][place] = value;
                problem->marks[place] = is_unchanged ? MARK_UNWRITTEN : MARK_RIGHT;
            } else {
                damage.changed[matrix] |= !is_unchanged;
            }
        }
        damage.outside[matrix] = load_bits(start, size, 0) != guard ||
                                 memcmp(start, start + size, region_extent(region) - size) != 0;
    }
    return damage;
}
