// The shape of a product.
#include "cldiag/matmul/launch/shape.h"

char dim_letter(Dim dim)
{
    return "MKN"[dim];
}

char matrix_letter(Matrix matrix)
{
    return "ABC"[matrix];
}

Dim matrix_rows(Matrix matrix)
{
    return matrix == MATRIX_B ? DIM_K : DIM_M;
}

Dim matrix_columns(Matrix matrix)
{
    return matrix == MATRIX_A ? DIM_K : DIM_N;
}

size_t shape_elements(Shape shape, Matrix matrix)
{
    return (size_t)shape.size[matrix_rows(matrix)] * shape.size[matrix_columns(matrix)];
}

double shape_work(Shape shape)
{
    return (double)shape.m * shape.k * shape.n;
}

int shape_compare(Shape a, Shape b)
{
    if (shape_work(a) != shape_work(b))
        return shape_work(a) < shape_work(b) ? -1 : 1;
    return a.m != b.m ? b.m - a.m : b.k - a.k;
}

bool shape_in_limits(Shape shape)
{
    for (Dim dim = 0; dim < DIM_COUNT; dim++)
        if (shape.size[dim] < 1 || shape.size[dim] > MAX_SIDE)
            return false;
    for (Matrix matrix = 0; matrix < MATRIX_COUNT; matrix++)
        if (shape_elements(shape, matrix) > MAX_ELEMENTS)
            return false;
    return true;
}

Quantity shape_text(Shape shape)
{
    Quantity result;
    g_snprintf(result.text, sizeof result.text, "%dx%dx%d", shape.m, shape.k, shape.n);
    return result;
}

bool shape_parse(const char *text, Shape *shape)
{
    g_auto(GStrv) parts = g_strsplit_set(text, "xX,", -1);
    guint count = g_strv_length(parts);
    if (count != 1 && count != DIM_COUNT)
        return false;
    for (Dim dim = 0; dim < DIM_COUNT; dim++) {
        guint64 size;
        if (!g_ascii_string_to_unsigned(g_strstrip(parts[dim % count]), 10, 1, MAX_SIDE, &size, NULL))
            return false;
        shape->size[dim] = (int)size;
    }
    return shape_in_limits(*shape);
}
