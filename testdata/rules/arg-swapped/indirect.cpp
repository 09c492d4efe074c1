// The names stand behind a helper, a table or a getter.
#include "kernels.h"

static const char *source = SOURCE(kernel void scale(int rows, int cols) {});

static cl_kernel scale(Gpu *gpu)
{
    cl_program program = build(gpu, source, "");
    cl_kernel kernel = kernel_of(program, "scale");
    clReleaseProgram(program);
    return kernel;
}

static void set_int(cl_kernel kernel, int index, int value)
{
    SET(kernel, index, value);
}

void by_helper(Gpu *gpu, int rows, int cols)
{
    cl_kernel wrong = scale(gpu), right = scale(gpu);
    set_int(wrong, 0, cols); // warning: arg-swapped
    set_int(wrong, 1, rows);
    set_int(right, 1, cols);
    set_int(right, 0, rows);
    clReleaseKernel(wrong);
    clReleaseKernel(right);
}

void by_table(Gpu *gpu, int rows, int cols)
{
    cl_kernel kernel = scale(gpu);
    const void *values[] = {&cols, &rows}; // warning: arg-swapped
    for (int i = 0; i < 2; i++)
        check(clSetKernelArg(kernel, i, sizeof(int), values[i]));
    clReleaseKernel(kernel);
}

struct Matrix {
    int getRows() const;
    int getCols() const;
};

void by_getter(Gpu *gpu, const Matrix &matrix)
{
    cl_kernel kernel = scale(gpu);
    set_int(kernel, 0, matrix.getCols()); // warning: arg-swapped
    set_int(kernel, 1, matrix.getRows());
    clReleaseKernel(kernel);
}
