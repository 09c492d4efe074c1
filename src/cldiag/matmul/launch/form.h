// All that describes one call of C = alpha A B + beta C beside its shape: the factors, the batch, and where
// each matrix lies in its buffer.
#pragma once

#include "cldiag/matmul/launch/shape.h"

// Where a fault needs several parameters, the last is blamed. Those of B and C follow that of A.
typedef enum {
    PARAM_BATCH,
    PARAM_TRANS,
    PARAM_ALPHA = PARAM_TRANS + MATRIX_COUNT,
    PARAM_BETA,
    PARAM_LD,
    PARAM_OFFSET = PARAM_LD + MATRIX_COUNT,
    PARAM_STRIDE = PARAM_OFFSET + MATRIX_COUNT,
    PARAM_COUNT = PARAM_STRIDE + MATRIX_COUNT,
} Param;

enum { FACTOR_STEPS = 8 }; // alpha and beta change in eighths, which every floating type holds

// All zeros is the plain form: one product C = A B, of matrices that are stored by rows with no gaps.
typedef struct {
    int change[PARAM_COUNT]; // how far each parameter is from its plain value
    unsigned by_columns;     // a bit for each matrix that is stored so while its flag is 0
    unsigned shared;         // a bit for each operand of which the whole batch has only one
} Form;

// Where a matrix lies in its buffer, in elements. A line is a row or a column, whichever is contiguous.
typedef struct {
    bool by_columns;
    size_t count, lines, width; // the matrices, the lines of each, and the elements of a line
    size_t offset, stride, pitch;
    size_t size; // of the buffer; SIZE_MAX where that is too much for this machine
} Storage;

// Its name in --args: "ldb".
const char *param_name(Param param);
// PARAM_LD for any of the three leading dimensions, and so on.
Param param_kind(Param param);

double form_value(const Form *form, Shape shape, Param param);
// A bit for each parameter that is not plain.
unsigned form_changes(const Form *form);
Storage form_storage(const Form *form, Shape shape, Matrix matrix);
// The dimension that runs along a line.
Dim form_width(const Form *form, Matrix matrix);

static inline int form_batch(const Form *form)
{
    return 1 + form->change[PARAM_BATCH];
}

static inline bool form_is_scaled(const Form *form)
{
    return form->change[PARAM_ALPHA] || form->change[PARAM_BETA];
}

static inline size_t storage_index(const Storage *storage, size_t number, size_t row, size_t column)
{
    return storage->offset + number * storage->stride +
           (storage->by_columns ? column * storage->pitch + row : row * storage->pitch + column);
}
