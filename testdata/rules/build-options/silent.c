// cllint-disable-file leak
#include "kernels.h"

void near_misses(Gpu *gpu)
{
    build(gpu, "kernel void k(global float *v) { *v = isnan(*v); }", "-cl-unsafe-math-optimizations");
    build(gpu, "int unused(float x) { return isnan(x); } kernel void k(global float *v) { *v = 1; }", "-cl-fast-relaxed-math");
    build(gpu, "kernel void k(global float *v) { *v = (v[0] - v[1]) - v[2]; }", "-cl-fast-relaxed-math");
    build(gpu, "kernel void k(global float *v) {\n#ifndef __FAST_RELAXED_MATH__\n*v = isnan(*v);\n#endif\n}", "-cl-fast-relaxed-math");
    build(gpu, "kernel void k(global float *v) {\n#ifdef DEBUG\n*v = isnan(*v);\n#endif\n}", "-cl-fast-relaxed-math");
}
