kernel void by_group(global const int *sizes, int groups)
{
    if (get_group_id(0) >= groups || sizes[get_group_id(0)] == 0)
        return;
    for (int i = 0; i < sizes[get_group_id(0)]; i++)
        barrier(CLK_LOCAL_MEM_FENCE);
}

// Its host may well pass a multiple of the local size.
kernel void to_the_edge(global float *out, int n)
{
    if (get_global_id(0) >= n)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel __attribute__((reqd_work_group_size(64, 1, 1))) void even_passes(global const int *rows)
{
    for (int i = get_local_id(0); i < 1024; i += 64)
        barrier(CLK_GLOBAL_MEM_FENCE);
    if (rows[get_global_id(0) / 64] > 0)
        barrier(CLK_GLOBAL_MEM_FENCE);
}

kernel void by_vote(global const int *in)
{
    local int again;
    do {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == 0)
            again = in[get_group_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (again);
    if (get_local_id(0) > 0)
        return;
}
