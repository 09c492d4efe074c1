// Draws the marks of a verified problem, scaled down to fit a terminal.
#include "cldiag/matmul/diagnose/map.h"

#include <string.h>

enum { MAX_ROWS = 32, MAX_COLUMNS = 64 };

// A power of two, so that cells line up with tiles.
static int cell_size(int size, int most_cells)
{
    int cell = 1;
    while (ceil_div(size, cell) > most_cells)
        cell *= 2;
    return cell;
}

ErrorMap map_draw(Arena *arena, const Problem *problem)
{
    Shape shape = problem->shape;
    shape.m *= form_batch(&problem->form);
    ErrorMap map = {problem->shape, shape.m, cell_size(shape.m, MAX_ROWS), cell_size(shape.n, MAX_COLUMNS)};
    const size_t width = ceil_div(shape.n, map.cell_columns);
    for (int top = 0; top < shape.m; top += map.cell_rows) {
        char *line = memset(arena_alloc(arena, width + 1), MAP_RIGHT, width);
        for (size_t place = (size_t)top * shape.n;
             place < (size_t)MIN(top + map.cell_rows, shape.m) * shape.n; place++) {
            char *cell = &line[place % shape.n / map.cell_columns];
            if (problem->marks[place] != MARK_RIGHT && *cell != MAP_WRONG)
                *cell = problem->marks[place] == MARK_WRONG ? MAP_WRONG : MAP_UNWRITTEN;
        }
        LIST_PUSH(arena, &map.rows, line);
    }
    return map;
}
