// The host reads one part of fine-grained memory while a kernel writes another.
#include "harness.h"

int main(void)
{
    Gpu gpu;
    gpu_open(&gpu);
    float *thirds = clSVMAlloc(gpu.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 3 * N * sizeof *thirds, 0);
    memset(thirds, 0, 3 * N * sizeof *thirds);
    cl_kernel produce = clCreateKernel(gpu.program, "produce", NULL);
    check(clSetKernelArgSVMPointer(produce, 0, thirds + N));
    check(LAUNCH(gpu.queue, produce));
    printf("%f\n", thirds[N - 1]);
    printf("%f\n", thirds[2 * N]);
    printf("%f\n", thirds[2 * N - 1]); // warning: svm-protocol
    check(clFinish(gpu.queue));
    return 0;
}
