kernel void meant(global float4 *out, float4 colour)
{
    short x = get_local_id(0);
    int i, j;
    for (i = 0, j = 3; i < j; i++, j--)
        out[get_global_id(0)] = (float4)(i, j, x, 0) + (i++, colour);
    printf("%2.2v4hlf %d%% %s %f %zu\n", colour, get_global_id(0), "done", colour.x, sizeof i);
}

kernel void all_alike(global float4 *out)
{
    out[get_global_id(0)] = (-1.0f, -1.0f, -1.0f, -1.0f);
}
