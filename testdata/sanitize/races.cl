// Races, each of which a device that runs work-items in order would hide.
#define ID get_global_id(0)
#define LOCAL_ID get_local_id(0)

// launch: missing_barrier 64 32 ints:64
__kernel void missing_barrier(__global int *data)
{
    __local int tile[32];
    tile[LOCAL_ID] = data[ID]; // warning: data-race
    data[ID] = LOCAL_ID ? tile[LOCAL_ID - 1] : 0;
}

// launch: tile_reused 32 32 ints:128 local:32
__kernel void tile_reused(__global int *data, __local int *tile)
{
    int sum = 0;
    for (int pass = 0; pass < 4; pass++) {
        tile[LOCAL_ID] = data[32 * pass + ID]; // warning: data-race
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += tile[31 - LOCAL_ID];
    }
    data[ID] = sum;
}

// launch: wrong_fence 32 32 zeros:32 zeros:32
__kernel void wrong_fence(__global int *scratch, __global int *out)
{
    scratch[ID] = ID; // warning: data-race
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = scratch[ID ^ 1];
}

// launch: between_groups 64 32 zeros:64 zeros:64
__kernel void between_groups(__global int *scratch, __global int *out)
{
    scratch[ID] = ID; // warning: data-race
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[ID] = scratch[63 - ID];
}

// launch: histogram 64 16 random:64:8 zeros:8
__kernel void histogram(__global const int *values, __global int *bins)
{
    bins[values[ID]]++; // warning: data-race
}

// launch: aliased 64 16 ints:65 same:0
__kernel void aliased(__global const int *in, __global int *out)
{
    out[ID] = in[ID + 1]; // warning: data-race
}

// launch: one_reader_writes 32 32 ints:1 zeros:32
__kernel void one_reader_writes(__global int *shared, __global int *out)
{
    out[ID] = *shared;
    if (ID == 0)
        *shared = 7; // warning: data-race
}

// launch: used_before_wait 32 32 ints:32 local:32 zeros:32
__kernel void used_before_wait(__global const int *in, __local int *tile, __global int *out)
{
    event_t done = async_work_group_copy(tile, in, 32, 0); // warning: data-race
    out[ID] = tile[ID];
    wait_group_events(1, &done);
}

// launch: zeroed_by_one_group 64 32 ints:1
__kernel void zeroed_by_one_group(__global int *total)
{
    if (ID == 0)
        *total = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    atomic_inc(total); // warning: data-race
}
