// cllint-disable-file leak
#include "harness.h"

enum { SLOTS = 3 };

static float frames[SLOTS][N] __attribute__((aligned(4096)));

void streams(int count)
{
    Gpu gpu;
    cl_mem slots[SLOTS];
    float *memory[SLOTS];
    gpu_open(&gpu);
    for (int i = 0; i < SLOTS; i++)
        slots[i] = new_buffer(&gpu, CL_MEM_USE_HOST_PTR, memory[i] = aligned_alloc(4096, sizeof *frames));
    cl_kernel kernel = new_kernel(&gpu, "bump", slots[0], NULL);
    for (int frame = 0; frame < count; frame++) {
        memset(memory[frame % SLOTS], frame, sizeof *frames); // warning: map-protocol
        check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &slots[frame % SLOTS]));
        check(LAUNCH(gpu.queue, kernel));
        check(clFinish(gpu.queue));
    }
}

void fills_each_once(void)
{
    Gpu gpu;
    cl_mem slots[SLOTS];
    gpu_open(&gpu);
    for (int i = 0; i < SLOTS; i++)
        slots[i] = new_buffer(&gpu, CL_MEM_USE_HOST_PTR, frames[i]);
    for (int i = 0; i < SLOTS; i++) {
        memset(frames[i], i, sizeof *frames);
        check(LAUNCH(gpu.queue, new_kernel(&gpu, "bump", slots[i], NULL)));
    }
    check(clFinish(gpu.queue));
}

void *maps_for_nothing(cl_command_queue queue, cl_mem buffer)
{
    return clEnqueueMapBuffer(queue, buffer, CL_TRUE, 0, 0, 64, 0, NULL, NULL, NULL); // warning: map-protocol
}
