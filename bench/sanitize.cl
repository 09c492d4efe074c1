// The kernels that bench/sanitize.py times, in the notation of testdata/sanitize/host.c. It puts in the sizes in
// braces. They keep to what OpenCL C and CUDA share.

// launch: add {N*N*4} 256 floats:{N*N*4} floats:{N*N*4} new:{N*N*4}
__kernel void add(__global const float *a, __global const float *b, __global float *c)
{
    int i = get_global_id(0);
    c[i] = a[i] + b[i];
}

// launch: stencil {N}x{N} 16x16 floats:{N*N} zeros:{N*N} {N}
__kernel void stencil(__global const float *in, __global float *out, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            sum += in[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
    out[y * n + x] = sum / 25;
}

// launch: product {N}x{N} 16x16 floats:{N*N} floats:{N*N} zeros:{N*N} {N}
__kernel void product(__global const float *a, __global const float *b, __global float *c, int n)
{
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

// launch: tiled_product {N}x{N} 16x16 floats:{N*N} floats:{N*N} zeros:{N*N} {N}
__kernel void tiled_product(__global const float *a, __global const float *b, __global float *c, int n)
{
    __local float left[16][16], right[16][16];
    int x = get_global_id(0), y = get_global_id(1), i = get_local_id(0), j = get_local_id(1);
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        left[j][i] = a[y * n + start + i];
        right[j][i] = b[(start + j) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            sum += left[j][k] * right[k][i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[y * n + x] = sum;
}

// launch: sparse {N*N/4} 128 random:{N*N*4}:{N*N/4} floats:{N*N*4} floats:{N*N/4} zeros:{N*N/4} {N*N/4}
__kernel void sparse(__global const int *columns, __global const float *values, __global const float *x,
                     __global float *y, int rows)
{
    int row = get_global_id(0);
    float sum = 0;
    for (int j = 0; j < 16; j++)
        sum += values[j * rows + row] * x[columns[j * rows + row]];
    y[row] = sum;
}

// launch: reduce {N*N*4} 256 ints:{N*N*4} zeros:{N*N/64}
__kernel void reduce(__global const int *in, __global int *sums)
{
    __local int tile[256];
    int i = get_local_id(0);
    tile[i] = in[get_global_id(0)] % 1000;
    for (int step = 128; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < step)
            tile[i] += tile[i + step];
    }
    if (i == 0)
        sums[get_group_id(0)] = tile[0];
}

// launch: histogram {N*N/4} 256 random:{N*N*4}:256 zeros:256 {N*N*4}
__kernel void histogram(__global const int *values, __global int *bins, int count)
{
    __local int own[256];
    int i = get_local_id(0);
    own[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int at = get_global_id(0); at < count; at += get_global_size(0))
        atomic_add(&own[values[at]], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[i], own[i]);
}

// launch: transpose {N*2}x{N*2} 16x16 floats:{N*N*4} zeros:{N*N*4} {N*2}
__kernel void transpose(__global const float *in, __global float *out, int n)
{
    __local float tile[16][17];
    int i = get_local_id(0), j = get_local_id(1), x = get_group_id(0) * 16, y = get_group_id(1) * 16;
    tile[j][i] = in[(y + j) * n + x + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(x + j) * n + y + i] = tile[i][j];
}

// launch: median {N}x{N} 16x16 random:{N*N}:256 zeros:{N*N} {N}
__kernel void median(__global const int *in, __global int *out, int n)
{
    int x = get_global_id(0), y = get_global_id(1), window[9];
    for (int k = 0; k < 9; k++) {
        int value = in[min(max(y + k / 3 - 1, 0), n - 1) * n + min(max(x + k % 3 - 1, 0), n - 1)], at = k;
        for (; at > 0 && window[at - 1] > value; at--)
            window[at] = window[at - 1];
        window[at] = value;
    }
    out[y * n + x] = window[4];
}

// launch: bodies {N*8} 128 floats:{N*32} zeros:{N*8} {N*8}
__kernel void bodies(__global const float4 *at, __global float *potential, int count)
{
    float4 own = at[get_global_id(0)];
    float sum = 0;
    for (int j = 0; j < count; j++) {
        float4 other = at[j];
        float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
        sum += other.w * rsqrt(dx * dx + dy * dy + dz * dz + 1.0f);
    }
    potential[get_global_id(0)] = sum;
}
