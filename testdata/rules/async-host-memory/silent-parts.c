// Host memory that a pending command has not reached, or does not reach.
#include "kernels.h"

void gated(const Gpu *gpu, cl_mem buffer)
{
    static float data[N];
    cl_event ready = clCreateUserEvent(gpu->context, NULL);
    check(clEnqueueWriteBuffer(gpu->queue, buffer, CL_FALSE, 0, sizeof data, data, 1, &ready, NULL));
    data[0] = 1;
    check(clSetUserEventStatus(ready, CL_COMPLETE));
    check(clFinish(gpu->queue));
    clReleaseEvent(ready);
}

void upper_half(const Gpu *gpu, cl_mem image)
{
    static cl_uchar pixels[16 * 32 * 4];
    size_t origin[] = {0, 0, 0}, region[] = {32, 8, 1};
    check(clEnqueueReadImage(gpu->queue, image, CL_FALSE, origin, region, 0, 0, pixels, 0, NULL, NULL));
    pixels[8 * 32 * 4] = 255;
    check(clFinish(gpu->queue));
}
