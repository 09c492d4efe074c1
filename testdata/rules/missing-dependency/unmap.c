// What the host wrote to a mapping is in the buffer only when the unmap has run.
#include "harness.h"

static void map_and_unmap(cl_command_queue other, cl_map_flags flags, cl_mem in)
{
    float *data = clEnqueueMapBuffer(other, in, CL_TRUE, flags, 0, N * sizeof(float), 0, NULL, NULL, NULL);
    check(clEnqueueUnmapMemObject(other, in, data, 0, NULL, NULL));
}

int main(void)
{
    static float zeros[N];
    Gpu gpu;
    gpu_open(&gpu);
    cl_command_queue other = new_queue(&gpu, 0);
    cl_mem in = new_buffer(&gpu, CL_MEM_COPY_HOST_PTR, zeros), out = new_buffer(&gpu, 0, NULL);
    cl_kernel twice = new_kernel(&gpu, "twice", in, out);
    map_and_unmap(other, CL_MAP_READ, in);
    check(LAUNCH(gpu.queue, twice));
    check(clFinish(gpu.queue));
    map_and_unmap(other, CL_MAP_WRITE, in);
    check(LAUNCH(gpu.queue, twice)); // warning: missing-dependency
    check(clFinish(other));
    check(LAUNCH(gpu.queue, twice));
    check(clFinish(gpu.queue));
}
