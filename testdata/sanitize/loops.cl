// Loops whose checks are made before them, and loops that only look like those.
typedef struct { int slots[3]; int after; } Record;

// launch: ends 1 1 ints:16 zeros:16 4 3
__kernel void ends(__global const int *in, __global int *out, int n, int id)
{
    __local int tile[4][4];
    int sum = 0;
    for (int k = 0; k < n; k++)
        tile[id][k] = in[id * n + k];
    for (int k = 0; k <= n; k++)
        sum += in[id * n + k]; // warning: launch-overrun
    for (int k = 0; k < n; k++)
        sum += in[k - 1]; // warning: launch-overrun
#pragma unroll 2
    for (int k = 0; k <= n; k++)
        sum += tile[id & 1][k]; // error: array-overrun
    if (n > 0)
        for (int k = 0; k < n; k++)
            sum += ((__global const Record *)in)[id].slots[k]; // error: array-overrun
    else
        for (int k = id; k < 16; k += n) {
            out[k] = sum;
        }
    for (int k = 0; k < n; k++)
        vstore4((int4)sum, k, out + 1); // warning: launch-overrun
}

// The first and the last pass are right.
// launch: middle 1 1 ints:16 zeros:1 5 1073741824
__kernel void middle(__global const int *in, __global int *out, int n, uint quarter)
{
    int sum = 0, offset = 0;
    for (int k = 0; k < n; k++)
        sum += in[k * quarter]; // warning: launch-overrun
    for (int k = 0; k < n; k++)
        sum += in[5 * k * (4 - k)]; // warning: launch-overrun
    for (int k = 0; k < n; k++)
        sum += ((__global const int4 *)(in + k))->x; // warning: misaligned-access
    for (int k = 0; k < n; k++) {
        sum += in[k + offset]; // warning: launch-overrun
        offset = k == 1 ? 20 : 0;
    }
    for (int k = 0; k < n; k++) {
        sum += in[k]; // warning: launch-overrun
        k -= k == 1 && !offset++ ? 3 : 0;
    }
    *out = sum;
}

// An index that fits the buffer only if it does not wrap.
// launch: wraps 1 1 ints:16 zeros:1 4
__kernel void wraps(__global const int *in, __global int *out, int n)
{
    for (uint k = 0; k < n; k++)
        *out += (in + 1)[k - 1]; // warning: launch-overrun
}
