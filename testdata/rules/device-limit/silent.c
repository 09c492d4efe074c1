// Each limit, met; and a size that the device gave.
#include "kernels.h"

static const char *source = SOURCE(
    kernel void any(void) {}
    kernel void stage(local float *extra, constant float *table)
    {
        local float tile[8192];
        tile[0] = table[0];
        extra[0] = tile[0];
    }
);

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_program program = build(&gpu, source, "");
    cl_kernel any = kernel_of(program, "any"), stage = kernel_of(program, "stage");
    cl_mem table = zeroed(&gpu, CL_MEM_READ_ONLY, 64 * 1024);
    size_t most;
    check(clGetDeviceInfo(gpu.device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof most, &most, NULL));
    launch(&gpu, any, 1, &items, &items);
    size_t part = most / 4;
    launch(&gpu, any, 1, &part, &part);
    clSetKernelArg(stage, 0, 4096 * sizeof(float), NULL);
    SET(stage, 1, table);
    LAUNCH(gpu.queue, stage);
    return 0;
}
