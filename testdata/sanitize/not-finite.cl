// launch: first 8 8 floats:32
__kernel void first(__global float4 *data)
{
    int i = get_global_id(0);
    data[i].x = MAXFLOAT;
    data[i].yz /= (float2)(1, i - 5); // warning: not-finite
}

// launch: later 8 8 floats:8
__kernel void later(__global float *data)
{
    data[get_global_id(0)] = NAN;
}
