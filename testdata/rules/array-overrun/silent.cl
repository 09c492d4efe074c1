constant uchar table[256] = {1};

kernel void by_argument(global float *out, int count, int start)
{
    float window[8] = {0};
    for (int i = 0; i < count; i++)
        window[i] = i;
    out[get_global_id(0)] = window[start] + window[min(count, 7)];
}

kernel void hashed(global uchar *out)
{
    uint i = get_global_id(0);
    out[i] = table[i * 2654435761u >> 24] + table[(uchar)(i - 1)] + table[(i - 1) % 256];
}

kernel void wraps_around(global int *out)
{
    int near[4] = {0};
    uint before = get_local_id(0) - 1;
    if (before < 4)
        out[get_global_id(0)] = near[before];
    for (uint i = 3; i < 4; i--)
        near[i] = 1;
    for (int i = 0;; i++) {
        near[i] = 2;
        if (i == 3)
            break;
    }
}

kernel void bits(global uint *out)
{
    uint set[32], count = 0;
    for (uint mask = 1; mask; mask <<= 1)
        set[count++] = out[get_global_id(0)] & mask;
}

kernel void sum_of_two(global float *values)
{
    local float pair[2];
    pair[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = pair[0] + pair[1];
}
