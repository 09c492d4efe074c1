// Accesses outside their objects, through each kind of expression.
#define AT(array, index) array[(index)]
#define ID get_global_id(0)

typedef struct { int key; int slots[3]; int after; } Record;
typedef struct { __global int *data; int stride; } View;
__constant int primes[4] = {2, 3, 5, 7};

// launch: plain 64 16 ints:64 zeros:63
__kernel void plain(__global const int *in, __global int *out)
{
    out[ID] = 1;                            // warning: launch-overrun
    int before = *(in + ID - 1);            // warning: launch-overrun
    out[ID] += AT(in, ID + 2) + before;     // warning: launch-overrun
}

__global int *row(__global int *base, int index)
{
    return base + 8 * index;
}

int last_of(__global const int *values, int count)
{
    return values[count]; // warning: launch-overrun
}

// Each pointer is held to its own buffer, wherever the other lies.
// launch: provenance 1 1 ints:64 ints:8 8
__kernel void provenance(__global int *large, __global int *small, int n)
{
    __global int *p = large, *q = small;
    for (int i = 0; i < 3; i++) {
        __global int *swap = p;
        p = q;
        q = swap;
    }
    q[n] = last_of(large, n);
    p[n] = 1;                          // warning: launch-overrun
    (n > 0 ? small : large)[n + 1] = 2; // warning: launch-overrun
    row(small, 1)[0] = 3;              // warning: launch-overrun
    large[0] = last_of(small, n);
    small[large - small] = 4;          // warning: launch-overrun
    View view = {small, 2};
    view.data[n * view.stride] = 5;    // warning: launch-overrun
}

// launch: arrays 1 1 zeros:10 local:4 4
__kernel void arrays(__global Record *records, __local int *given, int n)
{
    int own[4] = {0};
    __local int tile[4][4];
    own[n] = 1;                   // error: array-overrun
    tile[1][n] = 2;               // error: array-overrun
    given[n] = 3;                 // error: arg-local
    records[0].key = primes[n];   // error: array-overrun
    records[0].slots[n - 1] = 4;  // error: array-overrun
    records[n - 2].key = 5;       // warning: launch-overrun
    int *p = own + 2;
    p[n - 2] = 6;                 // error: array-overrun
    records[1].key = own[0];
}

// launch: builtins 4 4 floats:15 zeros:3 local:8 image:4:4
__kernel void builtins(__global float *data, __global int *counts, __local float *tile, __read_only image2d_t image)
{
    float4 v = vload4(ID, data);                                      // warning: launch-overrun
    v += read_imagef(image, (int2)(0, ID + 1));                       // warning: launch-overrun
    atomic_inc(counts + ID);                                          // warning: launch-overrun
    barrier(CLK_GLOBAL_MEM_FENCE);
    vstore4(v, ID, data);                                             // warning: launch-overrun
    barrier(CLK_GLOBAL_MEM_FENCE);
    event_t done = async_work_group_copy(tile, data, 9, 0);           // error: arg-local
    wait_group_events(1, &done);
    fract(v.x, &data[12 + ID]);                                       // warning: launch-overrun
}

// launch: casts 1 1 floats:256 part:0:128:32 null 1
__kernel void casts(__global float *data, __global float *part, __global float *missing, int n)
{
    data[0] = (*(__global float4 *)(data + n)).x;   // warning: misaligned-access
    data[1] = ((__global float4 *)data)[64 * n].y;  // warning: launch-overrun
    data[2] = part[32 * n];                         // warning: launch-overrun
    data[3] = *(n ? missing : data);                      // warning: launch-overrun
}
