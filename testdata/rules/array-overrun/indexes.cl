constant float weights[3] = {0.25f, 0.5f, 0.25f};

kernel void one_tap_more(global const float *in, global float *out)
{
    float sum = 0;
    for (int tap = 0; tap <= 3; tap++)
        sum += weights[tap] * in[get_global_id(0) + tap]; // error: array-overrun
    out[get_global_id(0)] = sum;
}

kernel __attribute__((reqd_work_group_size(16, 16, 1))) void no_halo(global float *data)
{
    local float tile[16][16];
    tile[get_local_id(1) + 1][get_local_id(0) + 1] = data[0]; // error: array-overrun
}

float fill(float *window, int count)
{
    while (count--)
        *window++ = 1; // error: array-overrun
    return 0;
}

kernel void through_helper(global float *out)
{
    float window[4];
    out[get_global_id(0)] = fill(window, 5);
}

kernel void before_start(global int *out)
{
    local int row[1024];
    row[(int)get_local_id(0) - 1] = 0; // error: array-overrun
}

kernel void masked(global float *out)
{
    float lanes[3] = {0};
    out[get_global_id(0)] = lanes[get_global_id(0) & 3]; // error: array-overrun
}

kernel void long_copy(global const float *in)
{
    local float tile[64];
    event_t done = async_work_group_copy(tile, in, sizeof tile, 0); // error: array-overrun
    wait_group_events(1, &done);
}
