// `main` reaches this through a file that is not in sight. It opens its own context, so it runs once.
#include "harness.h"

int start(int argc, char **argv);

int main(int argc, char **argv)
{
    return start(argc, argv);
}

void train(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_mem weights = new_buffer(&gpu, 0, NULL); // advice: leak
    clEnqueueMigrateMemObjects(gpu.queue, 1, &weights, 0, 0, NULL, NULL);
    gpu_close(&gpu);
}

void draw_frame(const Gpu *gpu)
{
    cl_mem pixels = new_buffer(gpu, 0, NULL); // warning: leak
    clEnqueueMigrateMemObjects(gpu->queue, 1, &pixels, 0, 0, NULL, NULL);
}
