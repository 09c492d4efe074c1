// A kernel of two dimensions, launched in one: on purpose, or not.
#include "kernels.h"

static const char *source = SOURCE(
    kernel void mark(global float *data, int width) { data[get_global_id(1) * width + get_global_id(0)] = 1; }
);

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    int width = 32;
    cl_mem data = zeroed(&gpu, CL_MEM_READ_WRITE, N * sizeof(float));
    cl_kernel mark = kernel_of(build(&gpu, source, ""), "mark");
    SET(mark, 0, data);
    SET(mark, 1, width);
    size_t row[3] = {32, 1, 1}, all[2] = {32, 32};
    launch(&gpu, mark, 1, row, NULL); // advice: work-size
    launch(&gpu, mark, 1, all, NULL); // warning: work-size
    launch(&gpu, mark, 2, all, NULL);
    launch(&gpu, mark, 1, all, NULL);
    return 0;
}
