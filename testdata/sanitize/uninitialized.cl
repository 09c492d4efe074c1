// Reads of memory that nothing has written.
#define ID get_global_id(0)
#define LOCAL_ID get_local_id(0)

// launch: half_written 32 32 new:64
__kernel void half_written(__global int *data)
{
    data[2 * ID] = 1;
    data[2 * ID] += data[2 * ID + 1] > 0; // warning: uninitialized-buffer
}

// launch: counter_not_zeroed 32 32 new:1
__kernel void counter_not_zeroed(__global int *counter)
{
    atomic_inc(counter); // warning: uninitialized-buffer
}

// Only the last group leaves its tile unwritten, and by then others have used the same memory.
// launch: stale_tile 4096 32 zeros:4096
__kernel void stale_tile(__global int *out)
{
    __local int tile[32];
    if (get_group_id(0) + 1 < get_num_groups(0))
        tile[LOCAL_ID] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[ID] = tile[31 - LOCAL_ID]; // warning: uninitialized-value
}

void count(int *bins, int value)
{
    bins[value]++; // warning: uninitialized-value
}

// launch: private_bins 8 8 random:8:4
__kernel void private_bins(__global int *data)
{
    int bins[4];
    for (int i = 0; i < 3; i++)
        bins[i] = 0;
    count(bins, data[ID]);
    data[ID] = bins[0];
}
