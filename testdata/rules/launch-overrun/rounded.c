// A size from the command line, rounded up.
#include "kernels.h"

static const char *source = SOURCE(
    kernel void bare(global float *a, int n) { a[get_global_id(0)] = 0; }
    kernel void by_group(global float *a, int n) { a[get_group_id(0) * get_local_size(0) + get_local_id(0)] = 0; }
    kernel void off_by_one(global float *a, int n) { int i = get_global_id(0); if (i <= n) a[i] = 0; }
    kernel void neighbour(global float *a, int n) { int i = get_global_id(0); if (i < n) a[i] = a[i + 1]; } // warning: data-race
    kernel void wide(global float *a, int n) { if (get_global_id(0) < n) vstore4((float4)(0), get_global_id(0), a); }
    kernel void pitched(global float *a, int n)
    {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        if (at.x < n && at.y < n)
            a[at.y * get_global_size(0) + at.x] = 0;
    }
    kernel void rows(global float *a, int n)
    {
        global float *row = a + get_global_id(0) * n;
        for (int i = 0; i < n; i++)
            row[i] = 0;
    }
);

static cl_kernel prepared(cl_program program, const char *name, cl_mem buffer, int n)
{
    static cl_kernel kept[16];
    static int count;
    cl_kernel kernel = kept[count++] = kernel_of(program, name);
    SET(kernel, 0, buffer);
    SET(kernel, 1, n);
    return kernel;
}

int main(int argc, char **argv)
{
    Gpu gpu;
    gpu_open(&gpu);
    cl_program program = build(&gpu, source, "");
    int n = atoi(argv[argc - 1]);
    size_t local[2] = {16, 16}, rounded[2] = {(n + 15) / 16 * 16, (n + 15) / 16 * 16};
    cl_mem line = zeroed(&gpu, CL_MEM_READ_WRITE, n * sizeof(float));
    cl_mem square = zeroed(&gpu, CL_MEM_READ_WRITE, sizeof(float) * n * n);
    launch(&gpu, prepared(program, "bare", line, n), 1, rounded, local); // warning: launch-overrun
    launch(&gpu, prepared(program, "by_group", line, n), 1, rounded, local); // warning: launch-overrun
    launch(&gpu, prepared(program, "off_by_one", line, n), 1, rounded, local); // warning: launch-overrun
    launch(&gpu, prepared(program, "neighbour", line, n), 1, rounded, local); // warning: launch-overrun
    launch(&gpu, prepared(program, "wide", line, n), 1, rounded, local); // warning: launch-overrun
    launch(&gpu, prepared(program, "pitched", square, n), 2, rounded, local); // warning: launch-overrun
    launch(&gpu, prepared(program, "rows", square, n), 1, rounded, local); // warning: launch-overrun
    size_t in_bytes = n * sizeof(float);
    launch(&gpu, prepared(program, "bare", line, n), 1, &in_bytes, NULL); // warning: launch-overrun
    return 0;
}
