kernel void as_longs(global long *out, local char *scratch)
{
    local long *sums = (local long *)scratch; // advice: misaligned-access
    sums[get_local_id(0)] = 1;
    out[get_global_id(0)] = sums[get_local_id(0)];
}

kernel void as_words(global float *out, local char *scratch)
{
    local float *sums = (local float *)scratch;
    sums[get_local_id(0)] = 1;
    out[get_global_id(0)] = sums[get_local_id(0)];
}
