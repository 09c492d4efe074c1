kernel void same_value(global const int *in, global int *found, int key)
{
    local int count;
    count = key + 1;
    if (in[get_global_id(0)] == count)
        *found = 1;
    found[1] = in[0];
}

kernel void one_winner(global const int *in, global int *where, int key)
{
    if (in[get_global_id(0)] == key)
        *where = get_global_id(0);
}

kernel void scatter(global const int *places, global float *out, global int *bins)
{
    out[places[get_global_id(0)]] = get_global_id(0);
    atomic_inc(&bins[places[get_global_id(0)]]);
}

kernel void swap_loop(global const int *in, volatile global int *product)
{
    int old;
    do
        old = *product;
    while (atomic_cmpxchg(product, old, old * in[get_global_id(0)]) != old);
}

kernel void pitches(global float *out, int width, int height, int row, int slice)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        out[get_global_id(2) * slice + y * row + x] += 1;
}

// The halo's loads overlap, with the same values.
kernel void overlap(global const float *in, global float *out)
{
    local float row[65];
    uint me = get_local_id(0), i = get_global_id(0);
    row[me] = in[i];
    row[me + 1] = in[i + 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = row[me] + row[me + 1];
}

kernel void two_buffers(global float *data, local float *both)
{
    uint me = get_local_id(0), size = get_local_size(0), from = 0;
    both[me] = data[get_global_id(0)];
    for (uint step = 1; step < size; step *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        both[(1 - from) * size + me] = both[from * size + me] + (me >= step ? both[from * size + me - step] : 0);
        from = 1 - from;
    }
    data[get_global_id(0)] = both[from * size + me];
}

// It is right for groups of 64, which is all that its host may use.
kernel void fixed_size(global const float *in, global float *out)
{
    local float pairs[1024];
    uint me = get_local_id(0);
    pairs[me] = in[2 * get_global_id(0)];
    pairs[me + 64] = in[2 * get_global_id(0) + 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = pairs[2 * me] + pairs[2 * me + 1];
}

kernel void components(global float4 *out)
{
    if (get_global_id(0) == 0)
        out[0].xy = 1;
    if (get_global_id(0) == 1)
        out[0].zw = 2;
}

kernel void task(global int *total, int n)
{
    for (int i = 0; i < n; i++)
        *total += i;
}

kernel void by_bits(global int *out, global int *ring, int log_size, int mask)
{
    size_t i = get_global_id(0);
    out[i] = out[(1 << log_size) + i];
    ring[i & mask] = i;
}

typedef struct {
    int x[2], y[2];
} Pair;

kernel void members(global Pair *pair, uint count)
{
    uint i = get_global_id(0);
    if (i < count) {
        pair->x[i] = i;
        pair->y[i] = -i;
    }
}

kernel void last_group_resets(volatile global uint *left, global uint *done, uint groups)
{
    local bool is_last;
    if (get_local_id(0) == 0) {
        done[get_group_id(0)] = 1;
        is_last = atomic_dec(left) == 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_last && get_local_id(0) == 0)
        *left = groups;
}
