void meet(void)
{
    barrier(CLK_LOCAL_MEM_FENCE); // error: barrier-divergence
}

kernel void under_id(global float *out)
{
    if (get_local_id(0) % 2)
        meet();
}

kernel void in_reduction(global const float *in, global float *out, local float *sums)
{
    uint me = get_local_id(0);
    sums[me] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = get_local_size(0) / 2; step > 0; step >>= 1) {
        if (me < step) {
            sums[me] += sums[me + step];
            barrier(CLK_LOCAL_MEM_FENCE); // error: barrier-divergence
        }
    }
}

kernel void after_return(global float *out)
{
    if (get_local_id(0) == 0)
        return;
    barrier(CLK_GLOBAL_MEM_FENCE); // error: barrier-divergence
}

kernel void under_data(global const int *alive)
{
    if (alive[get_global_id(0)] > 0)
        barrier(CLK_GLOBAL_MEM_FENCE); // error: barrier-divergence
}

kernel __attribute__((reqd_work_group_size(64, 1, 1))) void in_last_pass(global float *out)
{
    for (int i = get_local_id(0); i < 1000; i += 64)
        barrier(CLK_GLOBAL_MEM_FENCE); // error: barrier-divergence
}

kernel void in_case(global float *out)
{
    switch (get_local_id(0)) {
    case 1:
        barrier(CLK_GLOBAL_MEM_FENCE); // error: barrier-divergence
        break;
    default:
        break;
    }
}

kernel void copies_alone(global const float *in, local float *tile)
{
    if (get_local_id(0) == 0) {
        event_t done = async_work_group_copy(tile, in, 16, 0); // error: barrier-divergence
        wait_group_events(1, &done);
    }
}
