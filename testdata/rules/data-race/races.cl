kernel void no_barrier(global float *data)
{
    local float tile[64];
    uint me = get_local_id(0);
    tile[me] = data[get_global_id(0)];
    data[get_global_id(0)] = tile[me ^ 1]; // warning: data-race
}

kernel void wrong_fence(global float *data)
{
    local float tile[64];
    uint me = get_local_id(0);
    tile[me] = data[get_global_id(0)];
    barrier(CLK_GLOBAL_MEM_FENCE);
    data[get_global_id(0)] = tile[63 - me]; // warning: data-race
}

kernel void tile_reused(global const float *a, global float *c, int n)
{
    local float tile[16][16];
    int x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (int at = 0; at < n; at += 16) {
        tile[y][x] = a[get_global_id(1) * n + at + x]; // warning: data-race
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            sum += tile[y][k];
    }
    c[get_global_id(1) * n + get_global_id(0)] = sum;
}

kernel void halving(global const int *in, local int *most)
{
    uint me = get_local_id(0);
    most[me] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = get_local_size(0) / 2; step > 0; step /= 2)
        if (me < step && most[me + step] > most[me])
            most[me] = most[me + step]; // warning: data-race
}

kernel void histogram(global const uchar *pixels, global uint *bins)
{
    bins[pixels[get_global_id(0)]]++; // warning: data-race
}

kernel void one_total(global const int *sums, global int *total)
{
    if (get_local_id(0) == 0)
        total[0] += sums[get_group_id(0)]; // warning: data-race
}

kernel void before_wait(global const float *in, global float *out)
{
    local float tile[64];
    event_t done = async_work_group_copy(tile, in + 64 * get_group_id(0), 64, 0);
    out[get_global_id(0)] = tile[get_local_id(0)]; // warning: data-race
    wait_group_events(1, &done);
}
