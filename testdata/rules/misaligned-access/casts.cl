kernel void window(global const float *in, global float4 *out)
{
    out[get_global_id(0)] = *(global const float4 *)(in + get_global_id(0)); // warning: misaligned-access
}

kernel void pixels(global float *out, float4 colour)
{
    *(global float4 *)(out + 4 * get_global_id(0) + 1) = colour; // warning: misaligned-access
}
