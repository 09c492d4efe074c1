// The values of GEMM's parameters for one shape, and the layout in memory that follows from them.
#include "cldiag/matmul/launch/form.h"

const char *param_name(Param param)
{
    static const char *const names[PARAM_COUNT] = {"batch", "transa", "transb",  "transc",  "alpha",
                                                   "beta",  "lda",    "ldb",     "ldc",     "offa",
                                                   "offb",  "offc",   "stridea", "strideb", "stridec"};
    return names[param];
}

Param param_kind(Param param)
{
    if (param >= PARAM_LD)
        return param - (param - PARAM_LD) % MATRIX_COUNT;
    return param > PARAM_TRANS && param < PARAM_ALPHA ? PARAM_TRANS : param;
}

unsigned form_changes(const Form *form)
{
    unsigned changes = 0;
    for (Param param = 0; param < PARAM_COUNT; param++)
        changes |= (unsigned)(form->change[param] != 0) << param;
    return changes;
}

Dim form_width(const Form *form, Matrix matrix)
{
    bool by_columns = (form->by_columns >> matrix & 1) != (unsigned)form->change[PARAM_TRANS + matrix];
    return by_columns ? matrix_rows(matrix) : matrix_columns(matrix);
}

Storage form_storage(const Form *form, Shape shape, Matrix matrix)
{
    const Dim along = form_width(form, matrix);
    const bool is_shared = form->shared >> matrix & 1;
    Storage storage = {along == matrix_rows(matrix), is_shared ? 1 : form_batch(form),
                       .width = shape.size[along]};
    storage.lines = shape_elements(shape, matrix) / storage.width;
    storage.offset = form->change[PARAM_OFFSET + matrix];
    storage.pitch = storage.width + form->change[PARAM_LD + matrix];
    const guint64 extent = (guint64)storage.lines * storage.pitch;
    const guint64 stride = is_shared ? 0 : extent + form->change[PARAM_STRIDE + matrix];
    storage.stride = (size_t)stride;
    storage.size = (size_t)MIN(storage.offset + (storage.count - 1) * stride + extent, SIZE_MAX);
    return storage;
}

double form_value(const Form *form, Shape shape, Param param)
{
    const Param kind = param_kind(param);
    const double change = form->change[param];
    switch (kind) {
    case PARAM_BATCH:
        return form_batch(form);
    case PARAM_ALPHA:
        return 1 + change / FACTOR_STEPS;
    case PARAM_BETA:
        return change / FACTOR_STEPS;
    case PARAM_LD:
        return (double)form_storage(form, shape, param - kind).pitch;
    case PARAM_STRIDE:
        return (double)form_storage(form, shape, param - kind).stride;
    default:
        return change;
    }
}
