kernel void commas(global float4 *out, global const float *grid)
{
    float4 weights = (0.3f, 0.6f, 0.1f, 0.0f); // warning: kernel-slip
    int x = get_global_id(0);
    out[x] = weights * grid[1, x]; // warning: kernel-slip
}

kernel void formats(float4 colour, int count)
{
    printf("%d\n", colour.x);     // warning: kernel-slip
    printf("%f\n", colour);       // warning: kernel-slip
    printf("%d of %d\n", count);  // warning: kernel-slip
}

kernel void greet(constant char *name)
{
    printf("hello, %s\n", name); // warning: kernel-slip
}
