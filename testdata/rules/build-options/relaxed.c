// cllint-disable-file leak
#include "kernels.h"

static cl_program program_of(Gpu *gpu, const char *source)
{
    return clCreateProgramWithSource(gpu->context, 1, &source, NULL, NULL);
}

void tests_in_a_helper(Gpu *gpu)
{
    cl_program program = program_of(gpu, SOURCE(
        float cleaned(float x) { return isnan(x) ? 0 : x; }
        kernel void clean(global float *v) { v[get_global_id(0)] = cleaned(v[get_global_id(0)]); }));
    clBuildProgram(program, 0, NULL, "-cl-mad-enable -cl-fast-relaxed-math", NULL, NULL); // warning: build-options
}

void compares_with_itself(Gpu *gpu)
{
    cl_program program = program_of(gpu, "kernel void k(global float *v) { float x = *v; if (x != x) *v = 0; }");
    clBuildProgram(program, 0, NULL, "-cl-finite-math-only", NULL, NULL); // warning: build-options
}

void compensates(Gpu *gpu)
{
    cl_program program = program_of(gpu, SOURCE(
        kernel void total(global const float *v, global float *out) {
            float sum = 0, lost = 0;
            for (int i = 0; i < 64; i++) {
                float y = v[i] - lost, t = sum + y;
                lost = (t - sum) - y;
                sum = t;
            }
            out[get_global_id(0)] = sum;
        }));
    clBuildProgram(program, 0, NULL, "-cl-unsafe-math-optimizations", NULL, NULL); // warning: build-options
}
