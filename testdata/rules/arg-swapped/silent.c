// cllint-disable-file leak
#include "kernels.h"

static const char *const source = SOURCE(
    kernel void across(global const float *in, global float *out) { out[get_global_id(0)] = in[get_global_id(0)]; }
    kernel void down(global const float *in, global float *out) { out[get_global_id(0)] = in[get_global_id(0)]; }
    kernel void transpose(int width, int height) {}
    kernel void gemm(int M, int N) {}
    kernel void resize(int width, int new_width) {}
    kernel void pass(int rows, int columns) {});

void there_and_back(Gpu *gpu)
{
    cl_program program = build(gpu, source, "");
    cl_kernel across = kernel_of(program, "across"), down = kernel_of(program, "down");
    cl_mem in = zeroed(gpu, 0, 4 * N), out = zeroed(gpu, 0, 4 * N);
    SET(across, 0, in);
    SET(across, 1, out);
    SET(down, 0, out);
    SET(down, 1, in);
    check(LAUNCH(gpu->queue, across));
    check(LAUNCH(gpu->queue, down));
}

void on_purpose(Gpu *gpu, int width, int height, int new_width, int m, int n)
{
    cl_program program = build(gpu, source, "");
    cl_kernel transpose = kernel_of(program, "transpose"), gemm = kernel_of(program, "gemm");
    cl_kernel resize = kernel_of(program, "resize");
    SET(transpose, 0, height);
    SET(transpose, 1, width);
    SET(gemm, 0, n);
    SET(gemm, 1, m);
    SET(resize, 0, width);
    SET(resize, 1, new_width);
}

void both_orders(Gpu *gpu, int rows, int columns)
{
    cl_kernel pass = kernel_of(build(gpu, source, ""), "pass");
    SET(pass, 0, columns);
    SET(pass, 1, rows);
    check(LAUNCH(gpu->queue, pass));
    SET(pass, 0, rows);
    SET(pass, 1, columns);
    check(LAUNCH(gpu->queue, pass));
}
