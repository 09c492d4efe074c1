// A small picture of where C is wrong.
#pragma once

#include "cldiag/matmul/diagnose/observation.h"

enum { MAP_RIGHT = '.', MAP_WRONG = 'x', MAP_UNWRITTEN = '?' };

typedef struct {
    Shape shape;
    int height;                  // the rows of C, which run on through a batch
    int cell_rows, cell_columns; // the elements that one character stands for
    Lines rows;                  // none where there is no map
} ErrorMap;

ErrorMap map_draw(Arena *arena, const Problem *problem);
