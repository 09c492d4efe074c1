// The shape of a product, C[M x N] = A[M x K] * B[K x N].
#pragma once

#include "cldiag/numbers.h"
#include "report/units.h"

typedef enum { DIM_M, DIM_K, DIM_N, DIM_COUNT } Dim;
typedef enum { MATRIX_A, MATRIX_B, MATRIX_C, MATRIX_COUNT } Matrix;

enum { ALL_MATRICES = (1 << MATRIX_COUNT) - 1 }; // as a set, with a bit for each

typedef union {
    struct {
        int m, k, n;
    };
    int size[DIM_COUNT];
} Shape;

// The most elements that one matrix may have, and the longest side.
enum { MAX_ELEMENTS = 1 << 28, MAX_SIDE = 1 << 24 };

#define SHAPE(m, k, n) ((Shape){{m, k, n}})

char dim_letter(Dim dim);
char matrix_letter(Matrix matrix);
Dim matrix_rows(Matrix matrix);
Dim matrix_columns(Matrix matrix);

size_t shape_elements(Shape shape, Matrix matrix);
// The number of multiplications.
double shape_work(Shape shape);
// Orders shapes from the one with the least work.
int shape_compare(Shape a, Shape b);
bool shape_in_limits(Shape shape);
// "17x1x3".
Quantity shape_text(Shape shape);
// Reads "MxKxN", or one number for all three.
bool shape_parse(const char *text, Shape *shape);
