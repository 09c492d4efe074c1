// Results that are taken as another type, from a buffer that is large enough for it.
#include "kernels.h"

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    static double results[N];
    cl_mem out = zeroed(&gpu, 0, N * sizeof(double));
    check(LAUNCH(gpu.queue, new_kernel(&gpu, "produce", out, NULL)));
    check(clEnqueueReadBuffer(gpu.queue, out, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL)); // warning: arg-type

    double *mapped = clEnqueueMapBuffer(gpu.queue, out, CL_TRUE, CL_MAP_READ, 0, sizeof results, 0, NULL, NULL, NULL); // warning: arg-type
    printf("%f\n", mapped[0]);
    check(clEnqueueUnmapMemObject(gpu.queue, out, mapped, 0, NULL, NULL));
}
