// Right kernels, in the forms that are hard to rewrite. They must give what they give bare, and no finding.
#define ID get_global_id(0)
#define LOCAL_ID get_local_id(0)
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define WIDTH 4
#define VECTOR JOIN(float, WIDTH)
#if defined(cl_khr_byte_addressable_store) && __OPENCL_VERSION__ >= 110
#define DEVICE_KNOWS 1
#else
#define DEVICE_KNOWS 0
#endif

typedef struct { int key; char tag; float weights[3]; } Record;
struct __attribute__((packed)) Packed { char tag; int value; char rest[3]; };
typedef struct { __global int *data; __local int *tile; } View;
enum { TILE = 8 };
__constant int table[2][2] = {{1, 2}, {3, 4}};
__constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

int sum_of(const int values[], int count);
inline int nothing(void) { return DEVICE_KNOWS; }
static void advance(__global int **cursor, int by) { *cursor += by; }
__attribute__((overloadable)) int first(__global const int *p) { return p ? *p : 0; }
__attribute__((overloadable)) int first(__constant int *p) { return *p; }

int sum_of(const int values[], int count)
{
    int sum = 0;
    for (const int *end = values + count; values < end;)
        sum += *values++;
    return sum;
}

// launch: expressions 16 8 ints:64 floats:64 zeros:80 zeros:32 image:2:2
__kernel void expressions(__global int *ints, __global VECTOR *vectors, __global Record *records,
                          __global struct Packed *packed, __read_only image2d_t image)
{
    int i = ID, own[3] = {ints[4 * i], nothing(), sizeof ints[1000]}, *at = own, n = 0;
    __global int *mine = ints + 4 * i, *one_based = mine - 1;
    own[n++] += (i & 1)[table[1]] + table[0][3] + first(table[1]) + first((__global int *)0);
    one_based[1] = sum_of(at, 3) + n + as_int(as_float(mine[1]));
    advance(&mine, 2);
    mine[0]++, --mine[1];
    (vectors + i)->s01 = vectors[i].wz;
    vectors[i].hi.x += ((float4)vectors[i].y).w + read_imagef(image, clamped, (int2)(i, -i)).x;
    vectors[i] *= (float4)(ints[4 * i], 1, 2, 3) + (float4)vectors[i].x;
    vectors[i] -= (float4)(vectors[i].z);
    Record record = records[i];
    record.weights[i % 3] = fract(1.5f, &records[i].weights[0]);
    records[i] = record;
    packed[i].value += i;
#pragma unroll WIDTH
    for (int j = 0; j < WIDTH; j++)
        switch (j) {
        case 1: continue;
        default: one_based[j + 1] ^= j;
        }
}

// launch: sharing 64 16 zeros:16 zeros:64 zeros:2 ints:64
__kernel void sharing(__global uchar *bytes, __global int4 *lanes, __global int *flags, __global int *data)
{
    bytes[ID] = ID;
    switch (ID % 4) {
    case 0: lanes[ID / 4].x = 1; break;
    case 1: lanes[ID / 4].yw = (int2)(2, 3); break;
    case 2: lanes[ID / 4].z = 4; break;
    }
    flags[0] = 1;
    int seen;
    do
        seen = flags[1];
    while (atomic_cmpxchg(&flags[1], seen, seen + data[ID]) != seen);
}

int group_sum(__local int *tile, int value)
{
    tile[LOCAL_ID] = value;
    for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (LOCAL_ID < step)
            tile[LOCAL_ID] += tile[LOCAL_ID + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return tile[0];
}

// launch: reduce 256 32 ints:256 local:32 new:8
__kernel void reduce(__global int *in, __local int *tile, __global int *sums)
{
    View view = {in, tile};
    int sum = group_sum(view.tile, view.data[ID]);
    if (LOCAL_ID != 0)
        return;
    sums[get_group_id(0)] = 0;
    sums[get_group_id(0)] += sum;
}

// Its conditions depend on the work-item, and still hold for whole groups.
// launch: whole_groups 128 32 ints:128 local:32 96
__kernel void whole_groups(__global int *data, __local int *tile, int n)
{
    if (ID >= n)
        return;
    int total = 0, own[2] = {data[ID], 1};
    for (int pass = 0; pass <= ID / 32; pass++) {
        if (pass == 1)
            continue;
        total += group_sum(tile, own[0]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    data[ID] = total;
}

__kernel void twice(__global int *data)
{
    data[ID] *= 2;
}

// launch: copies 8x2 8x1 ints:32 new:16
__kernel __attribute__((reqd_work_group_size(8, 1, 1))) void copies(__global int *in, __global int *out)
{
    __local int tile[TILE];
    event_t done = async_work_group_strided_copy(tile, in + 16 * get_group_id(1), TILE, 2, 0);
    wait_group_events(1, &done);
    int mirrored = tile[TILE - 1 - LOCAL_ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[LOCAL_ID] = mirrored;
    barrier(CLK_LOCAL_MEM_FENCE);
    done = async_work_group_copy(out + 8 * get_group_id(1), tile, TILE, 0);
    wait_group_events(1, &done);
    barrier(CLK_GLOBAL_MEM_FENCE);
    twice(out + 8 * get_group_id(1));
}
