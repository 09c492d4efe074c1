kernel void sum(global const float *in, global float *out, int n)
{
    float total;
    for (int i = 0; i < n; i++)
        total += in[i]; // warning: uninitialized-value
    out[get_global_id(0)] = total;
}

kernel void sums(global const float *in, global float *out)
{
    float totals[4];
    for (int i = 0; i < 4; i++)
        totals[i] = mad(in[i], 2, totals[i]); // warning: uninitialized-value
    out[get_global_id(0)] = totals[0];
}

kernel void count(global const uchar *pixels)
{
    local uint bins[256];
    atomic_inc(&bins[pixels[get_global_id(0)]]); // warning: uninitialized-value
}

kernel void through_built_ins(write_only image2d_t image, global float *out, global int *count)
{
    float4 colour, row;
    int step;
    write_imagef(image, (int2)(get_global_id(0), 0), colour); // warning: uninitialized-value
    vstore4(row, get_global_id(0), out);                      // warning: uninitialized-value
    atomic_add(count, step);                                  // warning: uninitialized-value
}
