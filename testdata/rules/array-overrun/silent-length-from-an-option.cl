// The host gives GROUP, so nothing is known of a length that follows from it.
kernel void largest(global const float *in, global float *out)
{
    const uint half_group = GROUP / 2;
    const uint count = half_group / 2;
    float values[count];
    for (uint i = 0; i < count; i++)
        values[i] = in[get_global_id(0) * count + i];
    out[get_global_id(0)] = fmax(values[0], values[7]);
}
