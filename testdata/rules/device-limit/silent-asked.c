// Large constants that are used only where the device allows them.
#include "kernels.h"

static const char *source = SOURCE(kernel void stage(global float *out, local float *tile) { tile[0] = out[0]; });

typedef struct {
    cl_ulong local_bytes;
} Limits;

static void ask(const Gpu *gpu, Limits *limits)
{
    check(clGetDeviceInfo(gpu->device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong), &limits->local_bytes, NULL));
}

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    Limits limits;
    ask(&gpu, &limits);
    if (limits.local_bytes < 65536)
        return 1;
    cl_mem out = zeroed(&gpu, 0, 64);
    cl_kernel kernel = kernel_of(build(&gpu, source, ""), "stage");
    SET(kernel, 0, out);
    check(clSetKernelArg(kernel, 1, 65536, NULL));

    size_t most, global = 8192;
    check(clGetDeviceInfo(gpu.device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof most, &most, NULL));
    for (size_t local = 2048; local >= 32; local /= 2)
        if (local <= most)
            launch(&gpu, kernel, 1, &global, &local);
}
