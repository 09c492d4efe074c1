// Every way to guard, a padded buffer, and sizes with no known relation.
#include "kernels.h"

static const char *source = SOURCE(
    bool fits(int i, int n) { return i < n; }
    kernel void bare(global float *a, int n) { a[get_global_id(0)] = 0; }
    kernel void returns(global float *a, int n) { int i = get_global_id(0); if (i >= n) return; a[i] = 0; }
    kernel void chooses(global float *a, int n) { int i = get_global_id(0); a[i < n ? i : 0] = 0; }
    kernel void flags(global float *a, int n) { bool inside = get_global_id(0) < n; if (inside) a[get_global_id(0)] = 0; }
    kernel void asks(global float *a, int n) { if (fits(get_global_id(0), n)) a[get_global_id(0)] = 0; }
    kernel void clamps(global float *a, int n) { a[min((int)get_global_id(0), n - 1)] = 0; }
    kernel void resets(global float *a, int n) { int i = get_global_id(0); if (i >= n) i = n - 1; a[i] = 0; }
    kernel void wraps(global float *a, int n) { a[get_global_id(0) % n] = 0; }
    kernel void strides(global float *a, int n) { for (int i = get_global_id(0); i < n; i += get_global_size(0)) a[i] = 0; }
    kernel void breaks(global float *a, int n) { for (int i = get_global_id(0);; i++) { if (i >= n) break; a[i] = 0; } }
    kernel void jumps(global float *a, int n) { int i = get_global_id(0); if (i >= n) goto end; a[i] = 0; end:; }
    kernel void inner(global float *a, int n) { int i = get_global_id(0); if (i > 0 && i < n - 1) a[i - 1] = a[i + 1] = 0; }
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
    cl_mem padded = zeroed(&gpu, CL_MEM_READ_WRITE, rounded[0] * sizeof(float));
    launch(&gpu, prepared(program, "returns", line, n), 1, rounded, local);
    launch(&gpu, prepared(program, "chooses", line, n), 1, rounded, local);
    launch(&gpu, prepared(program, "flags", line, n), 1, rounded, local);
    launch(&gpu, prepared(program, "asks", line, n), 1, rounded, local);
    launch(&gpu, prepared(program, "clamps", line, n), 1, rounded, local);
    launch(&gpu, prepared(program, "resets", line, n), 1, rounded, local);
    launch(&gpu, prepared(program, "wraps", line, n), 1, rounded, local);
    launch(&gpu, prepared(program, "strides", line, n), 1, rounded, local);
    launch(&gpu, prepared(program, "breaks", line, n), 1, rounded, local);
    launch(&gpu, prepared(program, "jumps", line, n), 1, rounded, local);
    launch(&gpu, prepared(program, "inner", line, n), 1, rounded, local);
    size_t unrelated = (size_t)atoi(argv[0]);
    launch(&gpu, prepared(program, "bare", padded, n), 1, rounded, local);
    launch(&gpu, prepared(program, "bare", line, n), 1, &unrelated, NULL);
    launch(&gpu, prepared(program, "bare", line, n), 1, &items, NULL);
    return 0;
}
