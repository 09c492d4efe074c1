typedef struct __attribute__((packed)) {
    char tag;
    int value;
} Entry;
typedef float4 loose4 __attribute__((aligned(4)));

kernel void aligned(global const float *in, global float4 *out, global const char *entries, int offset)
{
    size_t i = get_global_id(0);
    out[i] = *(global const float4 *)(in + 4 * i) + *(global const float4 *)(in + offset) + vload4(0, in + i) +
             ((global const Entry *)entries)[i].value + *(global const loose4 *)(in + i);
}
