// Right kernels whose work-items share memory. They must give what they give bare, and no finding.
#define ID get_global_id(0)
#define LOCAL_ID get_local_id(0)

typedef struct { __global int *data; __local int *tile; } View;
enum { TILE = 8 };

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

// A helper that only the checks make too long to inline.
static int window_sum(__local const int *tile, int at)
{
    return tile[at] + tile[at + 1] + tile[at + 2] + tile[at + 3] + tile[at + 4] + tile[at + 5];
}

// launch: long_helper 16 16 zeros:16
__kernel void long_helper(__global int *out)
{
    __local int tile[16];
    tile[get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = window_sum(tile, get_local_id(0) / 2) - 2 * window_sum(tile, get_local_id(0) % 4);
}
