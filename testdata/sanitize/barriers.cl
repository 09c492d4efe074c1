// Barriers that only some work-items reach.
#define ID get_global_id(0)
#define LOCAL_ID get_local_id(0)

// launch: early_return 64 32 ints:64 50
__kernel void early_return(__global int *data, int n)
{
    __local int tile[32];
    if (ID >= n)
        return;
    tile[LOCAL_ID] = data[ID];
    barrier(CLK_LOCAL_MEM_FENCE); // error: barrier-divergence
    data[ID] = tile[0];
}

// launch: uneven_loop 32 32 random:32:3
__kernel void uneven_loop(__global int *counts)
{
    for (int i = 0; i < counts[ID]; i++)
        barrier(CLK_LOCAL_MEM_FENCE); // error: barrier-divergence
}

int share(__local int *cell, int value)
{
    *cell = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    return *cell;
}

// launch: in_helper 32 32 zeros:32 local:1
__kernel void in_helper(__global int *out, __local int *cell)
{
    if (LOCAL_ID < 16)
        out[ID] = share(cell, 1); // error: barrier-divergence
}

// launch: leaves_loop 32 32 ints:32
__kernel void leaves_loop(__global int *data)
{
    int steps = 0;
    while (true) {
        barrier(CLK_LOCAL_MEM_FENCE); // error: barrier-divergence
        if (++steps > data[ID] % 4)
            break;
    }
    data[ID] = steps;
}
