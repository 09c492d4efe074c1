// Results that come back by migration.
#include "harness.h"

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    float *results = aligned_alloc(4096, N * sizeof *results);
    cl_mem out = new_buffer(&gpu, CL_MEM_USE_HOST_PTR, results);
    check(LAUNCH(gpu.queue, new_kernel(&gpu, "produce", out, NULL)));
    check(clEnqueueMigrateMemObjects(gpu.queue, 1, &out, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
    check(clFinish(gpu.queue));
    printf("%f\n", results[0]);
}
