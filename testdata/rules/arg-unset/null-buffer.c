// A buffer that is set before it is made. A null one is fine where the kernel does not follow it.
#include "kernels.h"

static const char *source = SOURCE(
    kernel void weigh(global float *out, global const float *weights, global const float *extras, int extra_count)
    {
        int i = get_global_id(0);
        out[i] = weights ? weights[i] : 1;
        if (i < extra_count)
            out[i] += extras[i];
    });

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_kernel kernel = kernel_of(build(&gpu, source, ""), "weigh");
    cl_mem out = NULL, none = NULL;
    int extra_count = 0;
    SET(kernel, 0, out); // warning: arg-unset
    SET(kernel, 1, none);
    SET(kernel, 2, none);
    SET(kernel, 3, extra_count);
    out = new_buffer(&gpu, 0, NULL);
    check(LAUNCH(gpu.queue, kernel));
}
