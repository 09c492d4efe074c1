// A stencil whose first work-item has no left neighbour, and three ways to spare it.
#include "kernels.h"

static const char *source = SOURCE(
    kernel void bare(global const float *in, global float *out)
    {
        int i = get_global_id(0);
        out[i] = in[i] - in[i - 1];
    }
    kernel void guarded(global const float *in, global float *out)
    {
        size_t i = get_global_id(0);
        out[i] = i ? in[i - 1] : 0;
        if (i - 1 < 1023)
            out[i] += in[i - 1];
        out[i] += in[max((int)i - 1, 0)];
    });

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_program program = build(&gpu, source, "");
    cl_mem in = zeroed(&gpu, 0, N * sizeof(float)), out = zeroed(&gpu, 0, N * sizeof(float));
    cl_kernel bare = kernel_of(program, "bare"), guarded = kernel_of(program, "guarded");
    SET(bare, 0, in);
    SET(bare, 1, out);
    SET(guarded, 0, in);
    SET(guarded, 1, out);

    size_t one = 1, rest = N - 1;
    check(clEnqueueNDRangeKernel(gpu.queue, bare, 1, &one, &rest, NULL, 0, NULL, NULL));
    check(LAUNCH(gpu.queue, guarded));
    check(LAUNCH(gpu.queue, bare)); // warning: launch-overrun
}
