void load(float *to, global const float *from)
{
    *to = *from;
}

kernel void set_in_time(global const float *in, global float *out, int n, int mode)
{
    float last, loaded, chosen, whole, total = 0;
    float2 parts;
    for (int i = 0; i < n; i++) {
        if (i > 0)
            total += in[i] - last;
        last = in[i];
    }
    load(&loaded, in);
    if (mode == 1)
        chosen = 1;
    else if (mode == 2)
        chosen = 2;
    parts.x = fract(in[0], &whole);
    out[get_global_id(0)] = total + loaded + chosen + parts.x + whole;
}
